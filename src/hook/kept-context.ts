import { storedPath } from "../system/spelling.ts";
import type { HookStep } from "./call.ts";

/** Matches the heading of an instruction file or of a recalled note, and captures its path. */
const HEADING = /^(?:[^\n]{1,120}?, from ([^\n]{1,4096}):|([^\n]{1,400}) \(saved [^\n)]{1,60}\):)$/gm;

/** Records the files and notes that the model still has after a fork or a compaction, so that none is sent again. */
export const recordKeptContext: HookStep = async ({ event: { keptContext = "" }, injected }) => {
  for (const [, file, note = ""] of keptContext.matchAll(HEADING)) injected.claim(file ? storedPath(file) : note);
  return undefined;
};
