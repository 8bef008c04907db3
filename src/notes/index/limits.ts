import { countLines } from "../../markdown/lines.ts";
import { findFileLine, parseLoadedText } from "../../markdown/loaded-text.ts";

export const INDEX_NAME = "MEMORY.md";

/** Of an index's text after front matter and comments are removed and it is trimmed. Characters are UTF-16 units. */
export const INDEX_LIMITS = { lines: 200, chars: 25_000 };

/** From this share of either limit Claude Code tells its agent to prune, until the index is at `PRUNED`. */
export const NEARLY_FULL = 0.8;
export const TARGET_FILL = 0.7;

export interface LoadedIndex {
  lines: number;
  chars: number;
  /** The share of whichever limit is nearer: over 1 when something is cut. */
  fill: number;
  /** The part that loads. The size is that of the whole. */
  content: string;
  /** The lines that do not load, and the line of the file that holds the first. */
  cut?: { line: number; lines: string[] };
}

export const fillRatio = (lines: number, chars: number): number =>
  Math.max(lines / INDEX_LIMITS.lines, chars / INDEX_LIMITS.chars);

function withinLimits(whole: string): string {
  const kept = whole.split("\n", INDEX_LIMITS.lines).join("\n");
  if (kept.length <= INDEX_LIMITS.chars) return kept;
  const lineEnd = kept.lastIndexOf("\n", INDEX_LIMITS.chars);
  return kept.slice(0, lineEnd > 0 ? lineEnd : INDEX_LIMITS.chars);
}

/** What Claude Code loads of the text of a `MEMORY.md`. */
export async function loadIndex(text: string): Promise<LoadedIndex> {
  const loaded = await parseLoadedText(text);
  const whole = loaded.content;
  const [lines, chars] = [countLines(whole), whole.length];
  const index = { lines, chars, fill: fillRatio(lines, chars), content: withinLimits(whole) };
  const rest = whole.slice(index.content.length);
  if (!rest) return index;
  const line = findFileLine(loaded, countLines(index.content) + (rest.startsWith("\n") ? 1 : 0));
  return { ...index, cut: { line, lines: rest.replace(/^\n/, "").split(/\r?\n/) } };
}
