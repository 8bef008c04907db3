import path from "node:path";
import { loadInstructions } from "../instructions/instructions.ts";
import { skippedFile } from "../instructions/load-pass.ts";
import { NESTED_NAMES } from "../instructions/locations.ts";
import { suggestCorrectPath } from "../instructions/misnamed.ts";
import { isInside, realPath } from "../system/paths.ts";
import { type Explanation, explainLoaded, explainSkipped, explainWaiting, type WhyInput } from "./explanation.ts";
import { explainNote } from "./why-note.ts";

/** What the loader recorded of a file, by any of its names. */
function recorded({ context, touched }: WhyInput, file: string): Explanation | undefined {
  const real = realPath(file);
  const isIt = (other: { path: string; realPath?: string }): boolean =>
    other.path === file || (other.realPath ?? other.path) === real;
  const [loaded, waiting, skipped] = [context.files.find(isIt), context.waiting.find(isIt), context.skipped.find(isIt)];
  return (
    (loaded && explainLoaded(loaded)) ??
    (waiting && explainWaiting(waiting, touched)) ??
    (skipped && explainSkipped(skipped))
  );
}

/** Of a file that holds no instructions, the useful answer is what touching it brings in and what it does not. */
async function explainOrdinary({ workspace, context }: WhyInput, file: string): Promise<Explanation[]> {
  const brought = await (await loadInstructions(workspace)).touch(file);
  const missed = context.waiting.filter(
    (rule) => rule.patterns && isInside(rule.folder, file) && !brought.some((one) => one.path === rule.path),
  );
  const itself: Explanation = {
    path: file,
    reaches: "never",
    cause: "not-instructions",
    reason:
      "It is not an instruction file or a note, and nothing that loads imports it. The agent sees it only by reading it.",
    fix: "To have it in every session, import it from a CLAUDE.md with @ and its path.",
  };
  return [itself, ...brought.map(explainLoaded), ...missed.map((rule) => explainWaiting(rule, [file]))];
}

export async function explainFile(inquiry: WhyInput, file: string): Promise<Explanation[]> {
  const known = recorded(inquiry, file);
  if (known) return [known];
  if (isInside(inquiry.notes.dir, file) && file.endsWith(".md")) return [await explainNote(inquiry, file)];
  const right = suggestCorrectPath(file, inquiry.workspace.configDir);
  if (right) return [explainSkipped(skippedFile({ path: file, scope: "project" }, "wrong-name", right))];
  if (!NESTED_NAMES.includes(path.basename(file)) && !/[\\/]\.claude[\\/]rules[\\/]/.test(file))
    return explainOrdinary(inquiry, file);
  const reason = "Its folder is neither above nor below the working folder.";
  const fix = "Start the agent in that folder, or in one above both.";
  return [{ path: file, reaches: "never", cause: "out-of-reach", reason, fix }];
}
