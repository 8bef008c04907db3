import path from "node:path";
import { skippedFile } from "../instructions/load-pass.ts";
import { NESTED_NAMES } from "../instructions/locations.ts";
import { suggestCorrectPath } from "../instructions/misnamed.ts";
import { isReadByAgent } from "../instructions/untrusted.ts";
import { findLinkTargets } from "../notes/index/pages.ts";
import { findUnreachableNotes } from "../notes/index/unreachable.ts";
import { indexPath, noteName } from "../notes/names.ts";
import { shellQuote } from "../system/format.ts";
import { isInside } from "../system/paths.ts";
import { storedPath } from "../system/spelling.ts";
import {
  type Explanation,
  explainLoaded,
  explainPastLimit,
  explainSkipped,
  explainWaiting,
  explainWithheld,
} from "./explanation.ts";
import { explainGlobalNote } from "./why-global.ts";
import type { WhyInput } from "./why-input.ts";

const IN_INDEX: Omit<Explanation, "path"> = {
  reaches: "on-demand",
  cause: "in-index",
  reason: "Its entry in the index loads. The agent opens the note when that entry seems relevant to the task.",
};
const LINKED_INDIRECTLY: Omit<Explanation, "path"> = {
  reaches: "on-demand",
  cause: "in-further-index",
  reason: "The index does not name it, but links to a page or note that leads to it.",
};
const NOT_IN_INDEX: Omit<Explanation, "path"> = {
  reaches: "never",
  cause: "not-in-index",
  reason: "It is a note that is not in the index, so the agent does not know that it exists.",
  fix: "`carryover doctor --fix` adds it to the index.",
};

async function findUnlinkedNotes({ notes: { store, dir } }: WhyInput, loadedIndex: string): Promise<string[]> {
  const texts = new Map<string, string>();
  for (const { path } of (await store.changes(dir)).files)
    texts.set(path, (await store.read(path).catch(() => "")) ?? "");
  return findUnreachableNotes(dir, texts.set(indexPath(dir), loadedIndex));
}

/** A note never loads by itself, so this explains whether the agent can find it from the index. */
async function explainNote(input: WhyInput, path: string): Promise<Explanation> {
  const { context, notes } = input;
  if (notes.untrusted && isReadByAgent(input.workspace)) return explainWithheld(path, "on-demand");
  const skippedIndex = context.skipped.find(({ scope, cause }) => scope === "auto" && cause !== "empty");
  if (skippedIndex) return explainSkipped({ ...skippedIndex, path });
  const isLinkedFrom = (text: string): boolean => findLinkTargets({ path: indexPath(notes.dir), text }).includes(path);
  const loaded = context.files.find(({ scope }) => scope === "auto")?.content ?? "";
  const promote = `carryover promote ${shellQuote(noteName(notes.dir, path))} --to project`;
  const fix = `To make it load in every session, run \`${promote}\`.`;
  if (isLinkedFrom(loaded)) return { path, ...IN_INDEX, fix };
  input.unlinkedNotes ??= await findUnlinkedNotes(input, loaded);
  if (!input.unlinkedNotes.includes(path)) return { path, ...LINKED_INDIRECTLY, fix };
  const cut = context.index?.cut;
  return { path, ...(cut && isLinkedFrom(cut.lines.join("\n")) ? explainPastLimit(cut.line) : NOT_IN_INDEX) };
}

/** Explains a file that the loader saw, under its own path or through a symlink. */
function explainKnown({ context, touched }: WhyInput, file: string): Explanation[] {
  const real = storedPath(file);
  const isIt = (other: { path: string; realPath?: string }): boolean =>
    other.path === file || (other.realPath ?? other.path) === real;
  const [loaded, waiting, skipped] = [
    [...context.files, ...context.added].find(isIt),
    context.waiting.find(isIt),
    context.skipped.find(isIt),
  ];
  // If a host cuts a file off, a second answer says what becomes of the rest.
  const rest = loaded?.truncated && context.files.find((other) => other !== loaded && isIt(other));
  if (rest) return [explainLoaded(loaded), explainLoaded(rest)];
  if (loaded) return [explainLoaded(loaded), ...(loaded.truncated && skipped ? [explainSkipped(skipped)] : [])];
  if (waiting) return [explainWaiting(waiting, touched)];
  return skipped ? [explainSkipped(skipped)] : [];
}

/** For a file that is not memory, the useful answer is which instructions load when the agent opens it. */
async function explainOrdinaryFile({ context, load }: WhyInput, file: string): Promise<Explanation[]> {
  const loaded = (await load({ touch: file })).files.filter(({ when }) => when === "touch");
  const unmatchedRules = context.waiting.filter(
    (rule) => rule.patterns && isInside(rule.folder, file) && !loaded.some((one) => one.path === rule.path),
  );
  const itself: Explanation = {
    path: file,
    reaches: "never",
    cause: "not-instructions",
    reason:
      "It is not an instruction file or a note, and nothing that loads imports it. The agent sees it only by reading it.",
    fix: "If it has instructions for every session, import it from a CLAUDE.md with @ and its path.",
  };
  return [itself, ...loaded.map(explainLoaded), ...unmatchedRules.map((rule) => explainWaiting(rule, [file]))];
}

export async function explainFile(input: WhyInput, file: string): Promise<Explanation[]> {
  const known = explainKnown(input, file);
  if (known.length > 0) return known;
  if (isInside(input.notes.dir, file) && file.endsWith(".md")) return [await explainNote(input, file)];
  const global = explainGlobalNote(input, file);
  if (global) return [global];
  const correctPath = suggestCorrectPath(file, input.workspace.configDir);
  if (correctPath) return [explainSkipped(skippedFile({ path: file, scope: "project" }, "wrong-name", correctPath))];
  if (!NESTED_NAMES.includes(path.basename(file)) && !/[\\/]\.claude[\\/]rules[\\/]/.test(file))
    return explainOrdinaryFile(input, file);
  const reason = "Its folder is neither above nor below the working folder.";
  const fix = "Start the agent in that folder, or in one above both.";
  return [{ path: file, reaches: "never", cause: "out-of-reach", reason, fix }];
}
