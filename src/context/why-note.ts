import { relativePosix } from "../system/paths.ts";
import { type Explanation, isSkipped, pastLimit } from "./explanation.ts";
import type { Inquiry } from "./why-file.ts";

/** A note never loads by itself: what counts is whether the agent can find it from the index. */
export async function explainNote({ context, notes }: Inquiry, path: string): Promise<Explanation> {
  const off = context.skipped.find(({ scope, cause }) => scope === "auto" && cause !== "empty");
  if (off) return isSkipped({ ...off, path });
  const link = `(${relativePosix(notes.dir, path)})`;
  if (context.files.some(({ scope, content }) => scope === "auto" && content.includes(link))) {
    const reason =
      "Its line in the index loads. The agent opens the note itself when that line seems to bear on the task.";
    return {
      path,
      reaches: "on-demand",
      cause: "in-index",
      reason,
      fix: "For what must always hold, `carryover promote NAME --to project`.",
    };
  }
  const cut = context.index?.cut;
  if (cut?.lines.some((line) => line.includes(link))) return { path, ...pastLimit(cut.line) };
  return {
    path,
    reaches: "never",
    cause: "not-in-index",
    reason: "It is a note that is not in the index, so the agent does not know of it.",
    fix: "`carryover doctor --fix` lists it.",
  };
}
