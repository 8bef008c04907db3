import path from "node:path";
import { readTextOrEmpty } from "../../system/files.ts";
import { resolveFrom } from "../../system/paths.ts";
import { COMMON_EVENTS, commonHookFormat } from "../common-hook-format.ts";
import { type Host, type HostPaths, lazyReader } from "../host.ts";
import { TranscriptCollector } from "../listing.ts";
import { asText, parseRecord } from "../reading/values.ts";
import { extractUserText } from "./user-text.ts";

const configDir = ({ cwd, env, home }: HostPaths): string =>
  resolveFrom(cwd, env.PI_CODING_AGENT_DIR || "~/.pi/agent", home);
const transcriptsDir = (machine: HostPaths): string => path.join(configDir(machine), "sessions");

/** A relative path names a folder in each project. That is not read, since a cloned repository could have filled it. */
function otherTranscriptDirs(machine: HostPaths): string[] {
  const settings = parseRecord(readTextOrEmpty(path.join(configDir(machine), "settings.json")));
  const chosen = [asText(machine.env.PI_CODING_AGENT_SESSION_DIR), asText(settings?.sessionDir)];
  return chosen
    .filter((dir) => path.isAbsolute(dir) || /^~[\\/]/.test(dir))
    .map((dir) => resolveFrom(machine.cwd, dir, machine.home));
}

// pi runs no commands as hooks. The extension in extension.ts sends these events, in Claude Code's format.
const common = commonHookFormat(COMMON_EVENTS);

export default {
  name: "pi",
  label: "pi",
  program: "pi",
  variables: ["PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"],
  configDir,
  transcriptsDir,
  otherTranscriptDirs,
  list(machine, options) {
    const listing = new TranscriptCollector("pi", options);
    const dirs = new Set([...listing.entries(transcriptsDir(machine)), ...otherTranscriptDirs(machine)]);
    for (const dir of dirs) listing.walk(dir, /\.jsonl$/, 0);
    return listing.found;
  },
  ...lazyReader(() => import("./reader.ts")),
  resumeArgs: (sessionId) => ["--session", sessionId],
  startOnBrief: ({ file, prompt }) => ({ args: [`@${file}`, prompt] }),
  attachesBrief: true,
  hooks: {
    ...common,
    decode: (input, env) => common.decode({ ...input, prompt: extractUserText(asText(input.prompt)) }, env),
    showsNotices: true,
    instructions: {
      at: "start",
      everyTime: true,
      outlastsReset: true,
      load: async () => (await import("./instructions.ts")).instructions,
    },
  },
  loadRegistration: async () => (await import("./registration.ts")).registration,
} satisfies Host;
