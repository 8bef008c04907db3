import { isReadByAgent } from "../instructions/untrusted.ts";
import { findLinkTargets } from "../notes/index/pages.ts";
import { findUnreachableNotes } from "../notes/index/unreachable.ts";
import { indexPath } from "../notes/names.ts";
import {
  type Explanation,
  explainPastLimit,
  explainSkipped,
  explainWithheld,
  type Verdict,
  type WhyInput,
} from "./explanation.ts";

const ALWAYS = "For what must always hold, `carryover promote NAME --to project`.";
const IN_INDEX: Verdict = {
  reaches: "on-demand",
  cause: "in-index",
  reason: "Its line in the index loads. The agent opens the note itself when that line seems to bear on the task.",
  fix: ALWAYS,
};
const IN_FURTHER_INDEX: Verdict = {
  reaches: "on-demand",
  cause: "in-further-index",
  reason: "The index does not name it, but links to a page or note that leads to it.",
  fix: ALWAYS,
};
const NOT_IN_INDEX: Verdict = {
  reaches: "never",
  cause: "not-in-index",
  reason: "It is a note that is not in the index, so the agent does not know of it.",
  fix: "`carryover doctor --fix` lists it.",
};

async function unreachedNotes({ notes: { store, dir } }: WhyInput, loadedIndex: string): Promise<string[]> {
  const texts = new Map<string, string>();
  for (const { path } of (await store.changes(dir)).files)
    texts.set(path, (await store.read(path).catch(() => "")) ?? "");
  return findUnreachableNotes(dir, texts.set(indexPath(dir), loadedIndex));
}

/** A note never loads by itself: what counts is whether the agent can find it from the index. */
export async function explainNote(inquiry: WhyInput, path: string): Promise<Explanation> {
  const { context, notes } = inquiry;
  if (notes.untrusted && isReadByAgent(inquiry.workspace)) return explainWithheld(path, "on-demand");
  const off = context.skipped.find(({ scope, cause }) => scope === "auto" && cause !== "empty");
  if (off) return explainSkipped({ ...off, path });
  const isLinkedFrom = (text: string): boolean => findLinkTargets({ path: indexPath(notes.dir), text }).includes(path);
  const loaded = context.files.find(({ scope }) => scope === "auto")?.content ?? "";
  if (isLinkedFrom(loaded)) return { path, ...IN_INDEX };
  inquiry.unlinkedNotes ??= await unreachedNotes(inquiry, loaded);
  if (!inquiry.unlinkedNotes.includes(path)) return { path, ...IN_FURTHER_INDEX };
  const cut = context.index?.cut;
  return { path, ...(cut && isLinkedFrom(cut.lines.join("\n")) ? explainPastLimit(cut.line) : NOT_IN_INDEX) };
}
