import { isWindows } from "./needs.ts";

// Loaded into the command line. It counts each rename, deletion, database commit and push, and dies after the Nth.
const PRELOAD = `
const fs = require("node:fs");
let left = Number(process.env.KILL_AT);
const watch = (owner, name, counts) => {
  const real = owner[name];
  owner[name] = function (...args) {
    const counted = counts(...args);
    const result = real.apply(this, args);
    if (counted && left-- === 0) process.kill(process.pid, "SIGKILL");
    return result;
  };
};
const inHome = (file) => String(file).startsWith(process.env.HOME) && fs.existsSync(file);
for (const name of ["renameSync", "unlinkSync", "rmSync", "rmdirSync"]) watch(fs, name, inHome);
watch(require("node:child_process"), "spawnSync", (_, args) => args.includes("push"));
const dlopen = process.dlopen;
process.dlopen = (module, ...rest) => {
  dlopen(module, ...rest);
  if (module.exports.databaseExecSync) watch(module.exports, "databaseExecSync", (sql) => sql === "COMMIT");
};
const { getBuiltinModule } = process;
process.getBuiltinModule = (id) => {
  const module = getBuiltinModule(id);
  if (module?.DatabaseSync) watch(module.DatabaseSync.prototype, "exec", (sql) => sql === "COMMIT");
  return module;
};
require("node:module").syncBuiltinESMExports();
`;

/** Runs a command in a sandbox, and kills it after `step` + 1 writes. Its `status` is null unless it finished first. */
export function runAndKill(box, args, step, options = {}) {
  box.write({ "kill.cjs": PRELOAD });
  const env = {
    NODE_OPTIONS: `--require ${JSON.stringify(box.path("kill.cjs"))}`,
    KILL_AT: String(step),
  };
  const result = box.run(args, { ...options, env: { ...env, ...options.env } });
  return wasKilled(result) ? { ...result, status: null } : result;
}

/** On Windows, a process that kills itself exits with 1 and prints nothing. */
export const wasKilled = ({ signal, status, stderr }) => Boolean(signal) || (isWindows && status === 1 && !stderr);
