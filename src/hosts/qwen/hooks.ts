import fs from "node:fs";
import { COMMON_EVENTS, commonHookFormat } from "../common-hook-format.ts";
import type { HookEvent, HostHooks } from "../hooks.ts";

const common = commonHookFormat(COMMON_EVENTS, "QWEN_PROJECT_DIR");

/**
 * `qwen TEXT` is headless with no option that says so. Only the terminal interface writes a status file beside the
 * transcript, though after `/clear` it may not have done so yet.
 */
async function isScripted({ kind, transcriptPath }: HookEvent): Promise<boolean> {
  const status = kind !== "reset" && transcriptPath?.replace(/\.jsonl$/, ".runtime.json");
  const { runsHeadless } = await import("../scripted-run.ts");
  return runsHeadless("qwen", ["-p", "--prompt"], !status || fs.existsSync(status));
}

export const hooks: HostHooks = {
  ...common,
  decode(input, env) {
    // `prompt` includes attached files. The event also fires after each round of tools, with an empty prompt.
    const event = common.decode({ ...input, prompt: input.submitted_prompt ?? input.prompt }, env);
    if (!event || (event.kind === "prompt" && !event.prompt)) return undefined;
    return typeof input.agent_id === "string" && input.agent_id.startsWith("fork-")
      ? { ...event, isFork: true }
      : event;
  },
  isScripted,
  showsNotices: true,
  // The start hook's text goes in the system prompt, where it replaces that of the previous start.
  instructions: {
    at: "start",
    everyTime: true,
    subagentsAfterTool: true,
    load: async () => (await import("./instructions.ts")).instructions,
  },
};
