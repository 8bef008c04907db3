// Edits of a JSON file that leave every other byte as it is.
import { findNodeAtLocation, parseTree } from "jsonc-parser";

/** Sets a key of the top object. `text` must parse; blank text is an empty object. */
export function withJsonKey(text: string, key: string, value: unknown): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const property = `${JSON.stringify(key)}: ${JSON.stringify(value)}`;
  const splice = (start: number, end: number, insert: string): string =>
    text.slice(0, start) + insert + text.slice(end);
  const root = parseTree(text.replace(/^\uFEFF/, " "));
  if (!root) return `${text.startsWith("\uFEFF") ? "\uFEFF" : ""}{${eol}  ${property}${eol}}${eol}`;

  // Of a repeated key, the last counts.
  const old = findNodeAtLocation({ ...root, children: root.children?.toReversed() }, [key]);
  if (old) return splice(old.offset, old.offset + old.length, JSON.stringify(value));
  const last = root.children?.at(-1);
  if (!last) return splice(root.offset + 1, root.offset + root.length - 1, `${eol}  ${property}${eol}`);
  const gap = text.slice(text.slice(0, last.offset).trimEnd().length, last.offset).replace(/^\s*\n/, eol);
  return splice(last.offset + last.length, last.offset + last.length, `,${gap}${property}`);
}
