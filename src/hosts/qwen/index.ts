import fs from "node:fs";
import path from "node:path";
import { resolveFrom } from "../../system/paths.ts";
import { attachBrief } from "../gemini/attach-brief.ts";
import { type Host, type HostMemoryFolder, type HostPaths, lazyReader } from "../host.ts";
import { TranscriptCollector } from "../listing.ts";
import { hooks } from "./hooks.ts";
import { CHAT_FILE, toSlug } from "./names.ts";

const configDir = ({ cwd, env, home }: HostPaths): string => resolveFrom(cwd, env.QWEN_HOME || "~/.qwen", home);
const transcriptsDir = (machine: HostPaths): string =>
  path.join(resolveFrom(machine.cwd, machine.env.QWEN_RUNTIME_DIR || configDir(machine), machine.home), "projects");

function notesDir(machine: HostPaths): string {
  const base = machine.env.QWEN_CODE_MEMORY_BASE_DIR;
  return base ? path.join(resolveFrom(machine.cwd, base, machine.home), "projects") : transcriptsDir(machine);
}

export default {
  name: "qwen",
  label: "Qwen Code",
  program: "qwen",
  variables: ["QWEN_HOME", "QWEN_RUNTIME_DIR", "QWEN_CODE_MEMORY_BASE_DIR"],
  configDir,
  transcriptsDir,
  list(machine, options) {
    const listing = new TranscriptCollector("qwen", options);
    for (const project of listing.entries(transcriptsDir(machine))) {
      const chats = `${project}${path.sep}chats`;
      // Archived sessions are one folder further down.
      listing.walk(chats, CHAT_FILE, 1);
      for (const dir of listing.entries(`${project}${path.sep}subagents`))
        if (!listing.skips(`${chats}${path.sep}${path.basename(dir)}.jsonl`)) listing.walk(dir, CHAT_FILE, 0);
    }
    return listing.found;
  },
  ...lazyReader(() => import("./reader.ts")),
  async findMemoryFolders(workspace, { listCheckouts, onProblem }): Promise<HostMemoryFolder[]> {
    const top = notesDir(workspace);
    const found: HostMemoryFolder[] = [];
    for (const owner of fs.existsSync(top) ? listCheckouts() : []) {
      const dir = path.join(top, toSlug(owner), "memory");
      if (!fs.existsSync(dir)) continue;
      found.push(
        ...(await (await import("./memory.ts")).describeIfUnambiguous(workspace, { dir, owner }, this, onProblem)),
      );
    }
    return found;
  },
  resumeArgs: (sessionId) => ["--resume", sessionId],
  startOnBrief: attachBrief,
  attachesBrief: true,
  hooks,
  loadRegistration: async () => (await import("./registration.ts")).registration,
} satisfies Host;
