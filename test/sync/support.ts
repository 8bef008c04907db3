import fs from "node:fs";
import path from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";

export const BRANCH = "carryover/kiln";
export const GLOBAL_BRANCH = "carryover/_global";

/** Machines that each have the project, and have synced it (or their `global` files) once with a bare repository. */
export async function machines(count, files = {}, { global = false } = {}) {
  const branch = global ? GLOBAL_BRANCH : BRANCH;
  const scope = global ? { scope: "global" } : {};
  const host = sandbox({}, { git: false });
  const remote = host.path("remote.git");
  host.git(["init", "-q", "--bare", remote]);
  const all = [];
  for (let n = 0; n < count; n++) {
    const box = sandbox(n === 0 ? files : {});
    const memory = await box.open();
    await memory.sync(global ? { remote, ...scope } : { remote, name: "kiln" });
    const edit = (name, from, to) => box.write({ [`memory/${name}`]: box.read(`memory/${name}`).replace(from, to) });
    const memoryDir = global ? box.path("home/.claude/memory") : box.memoryDir;
    const sync = (options) => memory.sync({ ...options, ...scope });
    all.push({ ...box, memoryDir, memory, sync, edit, files: () => snapshot(memoryDir) });
  }
  const git = (args, options = {}) => host.git([`--git-dir=${remote}`, ...args], options);
  return {
    all,
    remote,
    git,
    /** Every object that the remote has. */
    objects: () => git(["cat-file", "--batch", "--batch-all-objects"]),
    /** Commits to the branch without carryover. Each entry is `[mode, name, content]`; omit the content to delete. */
    commit(entries) {
      const lines = entries.map(([mode, name, text]) => {
        if (text === undefined) return `D ${name}\n`;
        return mode === "160000"
          ? `M ${mode} ${text} ${name}\n`
          : `M ${mode} inline ${name}\ndata ${text.length}\n${text}\n`;
      });
      const head = `commit refs/heads/${branch}\ncommitter x <x@example.com> 1 +0000\ndata 0\nfrom refs/heads/${branch}^0\n`;
      git(["-c", "core.ignoreCase=false", "fast-import", "--quiet"], {
        input: Buffer.from(head + lines.join(""), "latin1"),
      });
    },
  };
}

export async function syncAll(all) {
  for (const machine of [...all, ...all]) await machine.sync();
}

export const dataOf = (box) => Object.values(snapshot(path.join(box.home, ".carryover"))).join("");

export const wipe = (box) => fs.rmSync(box.memoryDir, { recursive: true });
