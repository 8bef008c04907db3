// Events that are registered under Claude Code's names arrive in its format. The answer has a format of its own.
import os from "node:os";
import path from "node:path";
import { type JsonObject, valueAt } from "../../system/files.ts";
import { resolveMachinePaths } from "../../workspace/machine-paths.ts";
import { COMMON_EVENTS, commonHookFormat } from "../common-hook-format.ts";
import type { HostHooks } from "../hooks.ts";
import { sanitizeId } from "../host.ts";
import { asText } from "../reading/values.ts";
import { EVENTS_FILE, transcriptsDir } from "./paths.ts";

const common = commonHookFormat(COMMON_EVENTS);

/** The result for an image or a document has more than its text, so it must not be replaced. */
function readTextResult({ tool_input: input, tool_result: result }: JsonObject): string | undefined {
  const isMedia = /\.(?:png|jpe?g|gif|webp|bmp|tiff?|ico|heic|avif|svg|pdf)$/i.test(asText(valueAt(input, "path")));
  return isMedia ? undefined : asText(valueAt(result, "text_result_for_llm"));
}

export const hooks: HostHooks = {
  ...common,
  decode(input, env) {
    const event = common.decode(input, env);
    if (event?.kind === "touch") return { ...event, toolOutput: readTextResult(input) };
    if (!event?.sessionId || event.transcriptPath) return event;
    // Only the end of a turn names the transcript.
    const top = transcriptsDir({ cwd: ".", ...resolveMachinePaths(".", { HOME: os.homedir(), ...env }) });
    return { ...event, transcriptPath: path.join(top, sanitizeId(event.sessionId), EVENTS_FILE) };
  },
  encode({ context, notice, repeats = [] }, { toolOutput }) {
    // A progress message stays in the timeline. It takes the place of an answer, which the end of a turn does not need.
    if (notice) return { type: "progress", message: notice };
    // Replacing a result, here with its own text, also discards the instruction files that came with it.
    const modifiedResult = { resultType: "success", textResultForLlm: toolOutput, newMessages: [] };
    return {
      ...(context && { additionalContext: context }),
      ...(repeats.length > 0 && toolOutput && { modifiedResult }),
    };
  },
  // VS Code runs the hooks in the same folder. It loads other files than Copilot CLI, and cannot read this answer.
  isForeign: ({ transcript_path: file }, env) =>
    !env.COPILOT_PROJECT_DIR && (Boolean(env.VSCODE_PID) || (typeof file === "string" && /copilot-chat/i.test(file))),
  isScripted: async () => (await import("../scripted-run.ts")).runsHeadless("copilot", ["-p", "--prompt"]),
  showsNotices: false,
  showsUrgentNotices: true,
  // A subagent's records are in the same file, and have its id.
  compactionPattern: /^\{"type":"session\.compaction_complete","data":\{"success":true(?![^\n]*"agentId":")/m,
  // Of several hooks' answers to a prompt only the last arrives, so the start is the safer event.
  instructions: {
    at: "start",
    elseAtPrompt: true,
    dropsRepeats: "all",
    load: async () => (await import("./instructions.ts")).instructions,
  },
};
