// Splits a note into its front matter and body. The page uses this too, so it imports nothing from Node.
import { byteOrderMark } from "../markdown/lines.ts";

/** Only a whole line of `---` closes a note's front matter, so dashes in a description do not hide later fields. */
export function splitNote(text: string): { opening: string; yaml?: string; closing: string; body: string } {
  const match = /^(\uFEFF?---[ \t]*(?:\r\n?|\n))(|[\s\S]*?[\r\n])(---[ \t]*(?:[\r\n](?:[ \t]*[\r\n])*|$))/.exec(text);
  const opening = match?.[1] ?? byteOrderMark(text);
  return { opening, yaml: match?.[2], closing: match?.[3] ?? "", body: text.slice((match?.[0] ?? opening).length) };
}

/** Says what is wrong with a note's text if it was probably typed that way by mistake. */
export function findEditingMistake(text: string): string | undefined {
  const { yaml, body } = splitNote(text);
  if (yaml === undefined && /^---[ \t]*[\r\n]/.test(body))
    return "The front matter has no closing line of ---, so the note would lose its description and type.";
  return body.trim() ? undefined : "There is no text for an agent to read.";
}
