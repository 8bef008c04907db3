import path from "node:path";
import { commonHookFormat } from "../common-hook-format.ts";
import { folderFromEnv, type Host, type HostPaths, lazyReader } from "../host.ts";
import { TranscriptCollector } from "../listing.ts";
import { attachBrief } from "./attach-brief.ts";
import { findMemoryFolders } from "./memory.ts";

const configDir = (machine: HostPaths): string => path.join(folderFromEnv(machine, "GEMINI_CLI_HOME", ""), ".gemini");
const transcriptsDir = (machine: HostPaths): string => path.join(configDir(machine), "tmp");
const CHAT_FILE = /\.jsonl?$/;

export default {
  name: "gemini",
  label: "Gemini CLI",
  program: "gemini",
  variables: ["GEMINI_CLI_HOME"],
  configDir,
  transcriptsDir,
  list(machine, options) {
    const listing = new TranscriptCollector("gemini", options);
    const chats = listing.entries(transcriptsDir(machine)).flatMap((dir) => listing.entries(`${dir}${path.sep}chats`));
    // Upgrades leave old copies behind: `.json` beside `.jsonl`, and a project's hash-named folder beside its new one.
    const isHashed = (file: string): boolean => /[\\/][\da-f]{64}[\\/]chats[\\/]/.test(file);
    const all = new Set(chats);
    const movedNames = new Set(chats.filter((file) => !isHashed(file)).map((file) => path.parse(file).name));
    for (const entry of chats) {
      if (all.has(`${entry}l`) || (isHashed(entry) && movedNames.has(path.parse(entry).name))) continue;
      if (!CHAT_FILE.test(entry)) listing.walk(entry, CHAT_FILE, 0);
      else if (!listing.skips(entry)) listing.add(entry, { candidateCwd: machine.cwd });
    }
    return listing.found;
  },
  ...lazyReader(() => import("./reader.ts")),
  findMemoryFolders: async (workspace, search) => findMemoryFolders(transcriptsDir(workspace), workspace.cwd, search),
  loadRetention: async () => (await import("./retention.ts")).retention,
  resumeArgs: (sessionId) => ["--resume", sessionId],
  startOnBrief: attachBrief,
  attachesBrief: true,
  hooks: {
    ...commonHookFormat({
      SessionStart: "start",
      BeforeAgent: "prompt",
      AfterTool: "touch",
      AfterAgent: "turn-end",
      SessionEnd: "session-end",
    }),
    isScripted: async () => (await import("../scripted-run.ts")).runsHeadless("gemini", ["-p", "--prompt"]),
    showsNotices: true,
    discarding: {
      pattern: /"\$rewindTo":|"removeIds":\s*\[\s*"/,
      findLoss: async (transcript, since) => (await import("./lost-context.ts")).findLostContext(transcript, since),
    },
    // Gemini CLI adds the start hook's text to the first prompt, and a later resume then drops that prompt.
    instructions: { at: "prompt", load: async () => (await import("./instructions.ts")).instructions },
  },
  loadRegistration: async () => (await import("./registration.ts")).registration,
} satisfies Host;
