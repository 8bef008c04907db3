import path from "node:path";
import { commonHookFormat } from "../common-hook-format.ts";
import { type Host, type HostPaths, lazyReader } from "../host.ts";
import { extendInjected } from "../injected-text.ts";
import { TranscriptCollector } from "../listing.ts";
import { isFromOtherProgram } from "./other-programs.ts";

/** Matches subagents' transcripts, except those of Claude Code's own summary and prompt-suggestion agents. */
const SUBAGENT = /[\\/]agent-(?!acompact-|aprompt_suggestion-)[^\\/]*\.jsonl$/;

const transcriptsDir = ({ configDir }: HostPaths): string => path.join(configDir, "projects");

export default {
  name: "claude-code",
  label: "Claude Code",
  program: "claude",
  variables: ["CLAUDE_CONFIG_DIR", "CLAUDE_CODE_DISABLE_AUTO_MEMORY", "CLAUDE_CODE_PROJECT_DIR_NAME"],
  configDir: ({ configDir }) => configDir,
  transcriptsDir,
  list(machine, options) {
    const listing = new TranscriptCollector("claude-code", options);
    for (const project of listing.entries(transcriptsDir(machine))) {
      for (const entry of listing.entries(project)) {
        if (entry.endsWith(".jsonl")) {
          if (!listing.skips(entry)) listing.add(entry);
        } else if (!entry.endsWith(`${path.sep}memory`) && !listing.skips(`${entry}.jsonl`)) {
          listing.walk(`${entry}${path.sep}subagents`, SUBAGENT, 2);
        }
      }
    }
    return listing.found;
  },
  ...lazyReader(() => import("./reader.ts")),
  loadRetention: async () => (await import("./retention.ts")).retention,
  resumeArgs: (sessionId) => ["--resume", sessionId],
  startOnBrief: ({ file, prompt }) => ({ args: [extendInjected(prompt, `@"${file}"`)] }),
  attachesBrief: true,
  hooks: {
    ...commonHookFormat(
      { SessionStart: "start", UserPromptSubmit: "prompt", Stop: "turn-end", SessionEnd: "session-end" },
      "CLAUDE_PROJECT_DIR",
    ),
    isScripted: (_, { CLAUDE_CODE_SESSION_ATTENDED: attended, CLAUDE_CODE_ENTRYPOINT: entry = "" }) =>
      attended ? attended === "0" : entry.startsWith("sdk-"),
    isForeign: isFromOtherProgram,
    showsNotices: true,
  },
  loadRegistration: async () => (await import("./registration.ts")).registration,
} satisfies Host;
