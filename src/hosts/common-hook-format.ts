import { CarryoverError } from "../system/errors.ts";
import type { HostHooks } from "./hooks.ts";

/** The values of `source` for a prompt that no person submitted. Claude Code may leave the field out. */
const MACHINE_SOURCES: unknown[] = ["system", "loop_wakeup", "schedule_wakeup", "poll_event"];

const textOrNothing = (value: unknown): string | undefined => (typeof value === "string" && value) || undefined;

/** Claude Code's names for the events, for a host that sends them all. */
export const COMMON_EVENTS: HostHooks["events"] = {
  SessionStart: "start",
  UserPromptSubmit: "prompt",
  PostToolUse: "touch",
  Stop: "turn-end",
  SessionEnd: "session-end",
};

/** The format of Claude Code's hooks, which other hosts share. `launchFolderVariable` overrides the event's `cwd`. */
export const commonHookFormat = (
  events: HostHooks["events"],
  launchFolderVariable = "",
): Pick<HostHooks, "events" | "decode" | "encode"> => ({
  events,
  decode({ hook_event_name: name, source, ...input }, env) {
    if (typeof name !== "string") throw new CarryoverError("bad-input", "The hook's input names no event.");
    const kind = Object.hasOwn(events, name) && events[name];
    if (!kind) return undefined;
    return {
      name,
      kind: kind === "start" && (source === "compact" || source === "clear") ? "reset" : kind,
      conversation: [input.session_id, input.agent_id],
      sessionId: textOrNothing(input.session_id),
      isSubagent: Boolean(input.agent_id),
      // Only carryover's own plugins send these two fields.
      isScripted: input.scripted === true,
      keptContext: textOrNothing(input.kept),
      isCompaction: source === "compact",
      cwd: env[launchFolderVariable] || textOrNothing(input.cwd),
      isResume: source === "resume",
      isFork: source === "fork",
      prompt: MACHINE_SOURCES.includes(source) ? undefined : textOrNothing(input.prompt),
      transcriptPath: textOrNothing(input.transcript_path),
      toolName: textOrNothing(input.tool_name),
      toolInput: input.tool_input,
    };
  },
  encode: ({ context, notice, repeats }, { name }) => ({
    ...(context && { hookSpecificOutput: { hookEventName: name, additionalContext: context } }),
    ...(notice && { systemMessage: notice }),
    ...(repeats?.length && { repeats }),
  }),
});
