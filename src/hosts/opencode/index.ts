import path from "node:path";
import { commonHookFormat } from "../common-hook-format.ts";
import { folderFromEnv, type Host, type HostPaths, lazyReader } from "../host.ts";
import { chosenDatabases, listTranscripts } from "./listing.ts";

const transcriptsDir = (machine: HostPaths): string =>
  path.join(folderFromEnv(machine, "XDG_DATA_HOME", ".local/share"), "opencode");

export default {
  name: "opencode",
  label: "OpenCode",
  program: "opencode",
  variables: ["XDG_DATA_HOME", "OPENCODE_DB"],
  configDir: (machine) => path.join(folderFromEnv(machine, "XDG_CONFIG_HOME", ".config"), "opencode"),
  transcriptsDir,
  otherTranscriptDirs: (machine) =>
    chosenDatabases(transcriptsDir(machine), machine.env).flatMap((file) => [file, `${file}-wal`]),
  list: (machine, options) => listTranscripts(transcriptsDir(machine), machine.env, options),
  ...lazyReader(() => import("./reader.ts")),
  resumeArgs: (sessionId) => ["--session", sessionId],
  // OpenCode would ask before it reads outside the project. If the user sets this variable, their value stays.
  startOnBrief: ({ file, prompt }, env) => ({
    args: ["--prompt", prompt],
    env: {
      OPENCODE_PERMISSION:
        env.OPENCODE_PERMISSION ?? JSON.stringify({ external_directory: { [path.join(file, "../*")]: "allow" } }),
    },
  }),
  // OpenCode runs no commands as hooks. The plugin in plugin.ts sends these events, in Claude Code's format.
  hooks: {
    ...commonHookFormat({ SessionStart: "start", UserPromptSubmit: "prompt", PostToolUse: "touch", Stop: "turn-end" }),
    showsNotices: true,
    instructions: {
      at: "start",
      everyTime: true,
      dropsRepeats: true,
      load: async () => (await import("./instructions.ts")).instructions,
    },
  },
  loadRegistration: async () => (await import("./registration.ts")).registration,
} satisfies Host;
