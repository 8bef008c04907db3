import path from "node:path";
import { commonHookFormat } from "../common-hook-format.ts";
import { folderFromEnv, type Host, type HostPaths, lazyReader } from "../host.ts";
import { listTranscripts } from "./listing.ts";
import { threadNamesFile } from "./side-files.ts";

const configDir = (machine: HostPaths): string => folderFromEnv(machine, "CODEX_HOME", ".codex");
const transcriptsDir = (machine: HostPaths): string => path.join(configDir(machine), "sessions");
const archivedDir = (machine: HostPaths): string => path.join(configDir(machine), "archived_sessions");

export default {
  name: "codex",
  label: "Codex",
  program: "codex",
  variables: ["CODEX_HOME"],
  configDir,
  transcriptsDir,
  otherTranscriptDirs: (machine) => [archivedDir(machine), threadNamesFile(configDir(machine))],
  list: (machine, options) =>
    listTranscripts(configDir(machine), [transcriptsDir(machine), archivedDir(machine)], options),
  ...lazyReader(() => import("./reader.ts")),
  resumeArgs: (sessionId) => ["resume", sessionId],
  // Codex cannot attach a text file, but its sandbox lets the agent read anywhere.
  startOnBrief: ({ prompt }) => ({ args: [prompt] }),
  hooks: {
    ...commonHookFormat({
      SessionStart: "start",
      SubagentStart: "start",
      UserPromptSubmit: "prompt",
      PostToolUse: "touch",
      Stop: "turn-end",
      SessionEnd: "session-end",
    }),
    isScripted: async ({ transcriptPath }) => (await import("./scripted-run.ts")).isScriptedRun(transcriptPath),
    // Codex shows a notice as a warning.
    showsNotices: false,
    showsUrgentNotices: true,
    readForkPoint: async (transcript) => (await import("./fork.ts")).readForkPoint(transcript),
    instructions: { at: "start", load: async () => (await import("./instructions.ts")).instructions },
  },
  loadRegistration: async () => (await import("./registration.ts")).registration,
  leftToUser: "Start `codex` once and trust the new hooks when it asks. Until then it silently skips them.",
} satisfies Host;
