// Merges the Markdown text of a note or an instruction file, below its front matter.
import { findMissingFence, lexBlocks } from "../../markdown/blocks.ts";
import { mergeLines, type Sides } from "./lines.ts";

/** Returns the line that ends a code block which is still open at the end of `text`, or else an empty text. */
async function closingLine(text: string): Promise<string> {
  const parsed = /```|~~~/.test(text) ? await lexBlocks(text).catch(() => undefined) : undefined;
  const fence = parsed && findMissingFence(parsed.blocks);
  return fence ? `${fence}\n` : "";
}

/** Like `mergeLines`, but a code block that one side left open is closed before any text of the other side. */
export async function mergeBodies(sides: Sides, resolve: (region: Sides) => Promise<string | undefined>) {
  // If the block was open before, both sides wrote inside it.
  if (await closingLine(sides.base)) return mergeLines(sides, resolve);
  const [ours, theirs] = [await closingLine(sides.ours), await closingLine(sides.theirs)];
  const merged = await mergeLines({ ...sides, ours: sides.ours + ours, theirs: sides.theirs + theirs }, resolve);
  // The line is not needed if nothing follows it. It stays if it may be the other side's own.
  const isSpare = (added: string, other: string): boolean =>
    added !== "" && merged?.endsWith(added) === true && !other.endsWith(added);
  const spare = isSpare(ours, sides.theirs) ? ours : isSpare(theirs, sides.ours) ? theirs : "";
  return merged?.slice(0, merged.length - spare.length);
}
