// The steps that decide when a host gets instruction files. `send-instructions.ts` builds the answer.
import type { HostHooks } from "../hosts/hooks.ts";
import { findGlobalFolder } from "../library/note-folders.ts";
import type { HookCall, HookStep } from "./call.ts";
import { inheritIfFork, readNewRecords } from "./lost-context.ts";

/**
 * The two hooks may run at the same time, so one claim decides which of them sends the files. The text of a prompt stays
 * in the conversation, but that of a start must be sent again at each resume.
 */
const sendAtStartOrPrompt: HookStep = async (call) => {
  const { host, event, injected } = call;
  const isStart = event.kind !== "prompt";
  // The next prompt will notice this compaction, and send the files.
  if (isStart && host.hooks.compactionPattern?.test(readNewRecords(call)?.added ?? "")) return undefined;
  if (!injected.claim("start") && !(isStart && injected.has("sent at a start"))) return undefined;
  if (isStart) injected.claim("sent at a start");
  return (await import("./send-instructions.ts")).sendStartFiles(call);
};

/** A host that loads all instruction files by itself lacks only the global index, if there is one. */
const findTimingOfGlobalIndex = async ({ runtime, workspace }: HookCall): Promise<Partial<HostHooks["instructions"]>> =>
  (await findGlobalFolder(runtime, workspace)) && { at: "start" };

export const sendInstructionsAt =
  (kind: "start" | "prompt"): HookStep =>
  async (call) => {
    const instructions =
      call.host.hooks.instructions ?? (kind === "start" ? await findTimingOfGlobalIndex(call) : undefined);
    if (instructions?.elseAtPrompt) return sendAtStartOrPrompt(call);
    if (instructions?.at !== kind || (instructions.outlastsReset && call.event.kind === "reset")) return undefined;
    // At a start, only a resumed or forked session can have the files. A host may reuse a session id, or send none.
    const mayHaveReceived =
      !instructions.everyTime && (kind === "prompt" || call.event.isResume || (await inheritIfFork(call)));
    if (mayHaveReceived && call.injected.has("start")) return undefined;
    const answer = await (await import("./send-instructions.ts")).sendStartFiles(call);
    call.injected.claim("start");
    return answer;
  };

export const sendInstructionsToSubagent: HookStep = async (call) => {
  const { host, event, injected } = call;
  const lacksFiles = host.hooks.instructions?.subagentsAfterTool && event.isSubagent && !event.isFork;
  return lacksFiles && injected.claim("start")
    ? (await import("./send-instructions.ts")).sendStartFiles(call)
    : undefined;
};

export const sendInstructionsOnTouch: HookStep = async (call) => {
  const hostInstructions = await call.host.hooks.instructions?.load();
  const touched = hostInstructions?.touchedFiles(call.event.toolInput, call.workspace.cwd) ?? [];
  return touched.length > 0 ? (await import("./send-instructions.ts")).sendTouchedFiles(call, touched) : undefined;
};
