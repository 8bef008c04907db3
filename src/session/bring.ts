// What joins the conversation along the way: notes for a prompt, and instructions for a touched file. Each comes once.
import { promptText } from "../context/prompt.ts";
import { recalledText } from "../context/recalled.ts";
import { wrapInjected } from "../hosts/own-output.ts";
import { loadInstructions } from "../instructions/instructions.ts";
import type { LoadedFile } from "../instructions/types.ts";
import type { RecalledNote } from "../recall/prompt.ts";
import { CarryoverError, causeOf } from "../system/errors.ts";
import { resolveFrom } from "../system/paths.ts";
import { trustedOf } from "./briefing.ts";
import { instructionsLoaded } from "./hooks.ts";
import { append, type Log, userRecord } from "./log.ts";
import { type State, warn } from "./state.ts";

export const recalledIn = ({ entries }: Log): string[] => entries.flatMap((entry) => entry.carryover?.recalled ?? []);

async function recallFor(state: State, text: string): Promise<RecalledNote[]> {
  try {
    const known = new Set(recalledIn(state.log));
    return ((await state.briefing.notes?.recall(text)) ?? []).filter((note) => !known.has(note.path));
  } catch (error) {
    warn(state, `No notes were recalled. ${causeOf(error)}`);
    return [];
  }
}

export async function addPrompt(state: State, text: string): Promise<{ notes: RecalledNote[]; context: string }> {
  if (typeof text !== "string" || !text.trim()) throw new CarryoverError("bad-input", "The prompt is empty.");
  append(state.log, userRecord(text));
  const notes = await recallFor(state, text);
  if (notes.length === 0) return { notes, context: "" };
  const context = recalledText(notes);
  append(state.log, userRecord(context, { isMeta: true, carryover: { recalled: notes.map((note) => note.path) } }));
  state.options.onEvent?.({ type: "recalled", notes });
  return { notes, context };
}

export async function touch(state: State, given: string): Promise<{ files: LoadedFile[]; context: string }> {
  const { workspace, instructions } = state.briefing;
  const touched = resolveFrom(workspace.cwd, given, workspace.home);
  const files = trustedOf(state, await instructions.touch(touched));
  if (files.length === 0) return { files, context: "" };
  const context = wrapInjected(promptText(files));
  append(state.log, userRecord(context, { isMeta: true, carryover: { touched } }));
  for (const file of files) state.options.onEvent?.({ type: "loaded", file });
  await instructionsLoaded(state, files);
  return { files, context };
}

/** Makes the touched files those that the conversation holds, after it was read back, copied or cut. */
export async function retrace(state: State, { afresh }: { afresh: boolean }): Promise<void> {
  const { briefing, log } = state;
  const instructions = afresh ? await loadInstructions(briefing.workspace) : briefing.instructions;
  for (const { carryover } of log.entries) if (carryover?.touched) await instructions.touch(carryover.touched);
  state.briefing = { ...briefing, instructions };
}
