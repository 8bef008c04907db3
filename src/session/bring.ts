// What joins the conversation along the way: notes for a prompt, and instructions for a touched file. Each comes once.
import { promptText } from "../context/prompt.ts";
import { recalledText } from "../context/recalled.ts";
import { wrapInjected } from "../hosts/own-output.ts";
import { textsOf } from "../hosts/reading/values.ts";
import { type Instructions, loadInstructions } from "../instructions/instructions.ts";
import type { LoadedFile } from "../instructions/types.ts";
import type { RecalledNote } from "../search/prompt.ts";
import { CarryoverError, causeOf } from "../system/errors.ts";
import { resolveFrom } from "../system/paths.ts";
import { trustedOf } from "./briefing.ts";
import { instructionsLoaded } from "./hooks.ts";
import { append, type Entry, type Log, userRecord } from "./log.ts";
import { blocksOf, type RecordedBlock } from "./messages.ts";
import { stopWatching } from "./snapshots.ts";
import { type State, warn } from "./state.ts";

export const recalledIn = ({ entries }: Log): string[] => entries.flatMap((entry) => entry.carryover?.recalled ?? []);

export interface Prompted {
  notes: RecalledNote[];
  /** The text of the notes. */
  context: string;
  /** Why the notes could not be looked up, if so. */
  error?: string;
}

export async function addPrompt(state: State, prompt: string | RecordedBlock[]): Promise<Prompted> {
  const blocks = typeof prompt === "string" || Array.isArray(prompt) ? blocksOf(prompt) : [];
  const text = textsOf(blocks).join("\n");
  if (!text.trim() && blocks.every((block) => block?.type === "text")) {
    throw new CarryoverError("bad-input", "The prompt is empty.");
  }
  if (state.log === state.main) stopWatching(state);
  append(state.log, userRecord(prompt));
  const known = new Set(recalledIn(state.log));
  let notes: RecalledNote[];
  try {
    notes = await state.sources.call(async () => (await state.briefing.notes?.recall(text)) ?? []);
  } catch (error) {
    warn(state, `No notes were recalled. ${causeOf(error)}`);
    return { notes: [], context: "", error: causeOf(error) };
  }
  notes = notes.filter((note) => !known.has(note.path));
  if (notes.length === 0) return { notes, context: "" };
  const context = recalledText(notes);
  append(state.log, userRecord(context, { isMeta: true, carryover: { recalled: notes.map((note) => note.path) } }));
  state.options.onEvent?.({ type: "recalled", notes });
  return { notes, context };
}

type RecordContext = (context: string, carryover: Entry["carryover"]) => void;

/** `record` adds the instructions to the log, if there are any. By default they are a message of their own. */
export async function touch(
  state: State,
  given: string,
  record: RecordContext = (context, carryover) => append(state.log, userRecord(context, { isMeta: true, carryover })),
): Promise<{ files: LoadedFile[]; context: string }> {
  const { machine, instructions } = state.briefing;
  const touched = resolveFrom(machine.cwd, given, machine.home);
  const files = trustedOf(state, await instructions.touch(touched));
  if (files.length === 0) return { files, context: "" };
  const context = wrapInjected(promptText(files));
  record(context, { touched });
  for (const file of files) state.options.onEvent?.({ type: "loaded", file });
  await instructionsLoaded(state, files);
  return { files, context };
}

/** Makes the touched files those that the conversation holds, after it was read back, copied or cut. */
export async function retrace(state: State, unused?: Instructions): Promise<void> {
  const { briefing, log } = state;
  const instructions = unused ?? (await loadInstructions(briefing.workspace));
  for (const { carryover } of log.entries) if (carryover?.touched) await instructions.touch(carryover.touched);
  state.briefing = { ...briefing, instructions };
}
