// These functions edit JSON, with or without comments, and keep every other byte. Removing a value that was added
// restores the original text, so carryover needs no backup of a settings file.

import { type Node, parseTree } from "jsonc-parser";
import { detectLineEnd } from "../markdown/lines.ts";

export type JsonPath = (string | number)[];

const endOffset = (node: Node): number => node.offset + node.length;
const splice = (text: string, start: number, end: number, insert = ""): string =>
  text.slice(0, start) + insert + text.slice(end);
const spaceBefore = (text: string, at: number): string => text.slice(text.slice(0, at).trimEnd().length, at);
const indentAt = (text: string, at: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", at) + 1, at))?.[0] ?? "";

function findNode(text: string, path: JsonPath): Node | undefined {
  // If a key is repeated, the last one counts.
  const child = (node: Node | undefined, key: string | number): Node | undefined =>
    typeof key === "number"
      ? node?.children?.[key]
      : node?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
  return path.reduce(child, parseTree(text.replace(/^\uFEFF/, " "), [], { allowTrailingComma: true }));
}

const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";

/** Formats `value` in the style of `text`. Without an `indent`, the result is one line. */
function formatValue(text: string, value: unknown, indent: string | undefined): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", detectLineEnd(text) + indent);
}

function appendTo(text: string, parent: Node, keyPrefix: string, value: unknown): string {
  const [last, eol] = [parent.children?.at(-1), detectLineEnd(text)];
  if (!last) {
    const outer = indentAt(text, parent.offset);
    const inner = outer + indentUnit(text);
    const at = parent.offset + 1;
    return splice(text, at, at, eol + inner + keyPrefix + formatValue(text, value, inner) + eol + outer);
  }
  const indent = spaceBefore(text, last.offset).includes("\n") ? indentAt(text, last.offset) : undefined;
  const item = (indent === undefined ? " " : eol + indent) + keyPrefix + formatValue(text, value, indent);
  // A comment at the end of the last line stays with that line.
  const comment =
    indent === undefined
      ? ""
      : (/^[ \t]*(\/\/.*\S|\/\*((?!\*\/).)*\*\/)(?=[ \t]*\r?\n)/.exec(text.slice(endOffset(last)))?.[0] ?? "");
  return splice(text, endOffset(last), endOffset(last) + comment.length, `,${comment}${item}`);
}

/**
 * Sets the value at `path`, and creates missing objects and arrays on the way. An index past the end of an array
 * appends. The text must be valid or blank, and existing parents must have the right type.
 */
export function withJsonValue(text: string, path: JsonPath, value: unknown): string {
  const [old, key] = [findNode(text, path), path.at(-1)];
  if (old) return splice(text, old.offset, endOffset(old), formatValue(text, value, indentAt(text, old.offset)));
  const eol = detectLineEnd(text);
  if (key === undefined) return `${text}${/[^\uFEFF\n]$/.test(text) ? eol : ""}${formatValue(text, value, "")}${eol}`;
  const parent = findNode(text, path.slice(0, -1));
  if (parent) return appendTo(text, parent, typeof key === "string" ? `${JSON.stringify(key)}: ` : "", value);
  return withJsonValue(text, path.slice(0, -1), typeof key === "string" ? { [key]: value } : [value]);
}

/** Finds the comma after a member, skipping comments. */
const commaAfter = (text: string, member: Node): number | undefined => {
  const gap = /^(?:\s|\/\/[^\n]*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*,/.exec(
    text.slice(endOffset(member), member.parent && endOffset(member.parent)),
  )?.[0];
  return gap === undefined ? undefined : endOffset(member) + gap.length - 1;
};

export function withoutJsonValue(text: string, path: JsonPath): string {
  const node = findNode(text, path);
  const member = node?.parent?.type === "property" ? node.parent : node;
  const parent = member?.parent;
  if (!member || !parent?.children) return text;
  const [space, end] = [spaceBefore(text, member.offset), endOffset(member)];
  const start = member.offset - space.length;
  const previous = parent.children[parent.children.indexOf(member) - 1];
  const gap = text.slice(previous ? endOffset(previous) : parent.offset, start);
  const followsComment = gap.slice(gap.lastIndexOf("\n") + 1).includes("//");
  // A line comment before the member must keep a line end, or it would swallow whatever follows.
  const cut = (from: string, to: number): string =>
    splice(from, start, to, followsComment && !/^[ \t\r]*\n/.test(from.slice(to)) ? space : "");
  const comma = commaAfter(text, previous ?? member);
  if (comma === undefined) {
    const closingLine = detectLineEnd(text) + indentAt(text, parent.offset);
    return cut(text, text.startsWith(closingLine, end) && !followsComment ? end + closingLine.length : end);
  }
  return previous ? splice(cut(text, end), comma, comma + 1) : cut(splice(text, comma, comma + 1), end);
}
