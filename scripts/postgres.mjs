// A throwaway PostgreSQL server in a temporary folder. It listens only on a Unix socket in that folder.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const DEBIAN = "/usr/lib/postgresql";

/** Debian keeps the server's programs off the PATH. */
function findPrograms() {
  const versions = fs.existsSync(DEBIAN) ? fs.readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const folders = [...process.env.PATH.split(path.delimiter), ...versions.map((name) => `${DEBIAN}/${name}/bin`)];
  return folders.find((folder) => fs.existsSync(path.join(folder, "pg_ctl")));
}

export const hasPostgres = () => findPrograms() !== undefined;

/** The server refuses to run as root. */
function serverUser() {
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return process.getuid() === 0 ? { uid: id("-u"), gid: id("-g") } : {};
}

/** `config` is for `new pg.Pool()`, and `env` has the same values for a child process. Call `remove` when done. */
export function startPostgres() {
  const programs = findPrograms();
  if (!programs) throw new Error("PostgreSQL is not installed. On Debian: apt-get install postgresql");
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "carryover-pg-"));
  const [data, user] = [path.join(root, "data"), serverUser()];
  if (user.uid) fs.chownSync(root, user.uid, user.gid);
  const run = (program, ...args) =>
    execFileSync(path.join(programs, program), ["-D", data, ...args], {
      ...user,
      cwd: root,
      env: { PATH: process.env.PATH, LC_ALL: "C" },
      stdio: "pipe",
    });
  const start = () => run("pg_ctl", "start", "-w", "-l", "log", "-o", `-h '' -k '${root}'`);
  /** Stops without a checkpoint, as in a crash, so the next start has to recover. */
  const crash = () => run("pg_ctl", "stop", "-w", "-m", "immediate");
  function remove() {
    process.off("exit", remove);
    if (fs.existsSync(path.join(data, "postmaster.pid"))) crash();
    fs.rmSync(root, { recursive: true, force: true });
  }
  process.on("exit", remove);
  run("initdb", "--username=carryover", "--auth=trust", "--encoding=UTF8", "--no-sync");
  start();
  return {
    config: { host: root, port: 5432, user: "carryover", database: "postgres" },
    env: { PGHOST: root, PGPORT: "5432", PGUSER: "carryover", PGDATABASE: "postgres" },
    start,
    crash,
    remove,
  };
}
