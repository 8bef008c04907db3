// Edits of JSON, with or without comments, that leave every other byte as it is. Removing what was added gives back
// the text that there was, so that no copy of a settings file need be kept.

import { type Node, parseTree } from "jsonc-parser";
import { detectLineEnd } from "../markdown/lines.ts";

export type JsonPath = (string | number)[];

const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, start: number, end: number, insert = ""): string =>
  text.slice(0, start) + insert + text.slice(end);
const spaceBefore = (text: string, at: number): string => text.slice(text.slice(0, at).trimEnd().length, at);
const indentAt = (text: string, at: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", at) + 1, at))?.[0] ?? "";

function nodeAt(text: string, path: JsonPath): Node | undefined {
  // Of a repeated key, the last counts.
  const child = (node: Node | undefined, key: string | number): Node | undefined =>
    typeof key === "number"
      ? node?.children?.[key]
      : node?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
  return path.reduce(child, parseTree(text.replace(/^\uFEFF/, " "), [], { allowTrailingComma: true }));
}

const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";

/** `value` in the text's own style, for a line with this indentation; undefined keeps it on one line. */
function formatted(text: string, value: unknown, indent: string | undefined): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", detectLineEnd(text) + indent);
}

function appendTo(text: string, parent: Node, label: string, value: unknown): string {
  const [last, eol] = [parent.children?.at(-1), detectLineEnd(text)];
  if (!last) {
    const outer = indentAt(text, parent.offset);
    const inner = outer + indentUnit(text);
    const at = parent.offset + 1;
    return splice(text, at, at, eol + inner + label + formatted(text, value, inner) + eol + outer);
  }
  const indent = spaceBefore(text, last.offset).includes("\n") ? indentAt(text, last.offset) : undefined;
  const item = (indent === undefined ? " " : eol + indent) + label + formatted(text, value, indent);
  // A comment at the end of the last line stays with that line.
  const comment =
    indent === undefined
      ? ""
      : (/^[ \t]*(\/\/.*\S|\/\*((?!\*\/).)*\*\/)(?=[ \t]*\r?\n)/.exec(text.slice(endOf(last)))?.[0] ?? "");
  return splice(text, endOf(last), endOf(last) + comment.length, `,${comment}${item}`);
}

/**
 * Sets the value at `path`, and makes the objects and lists on the way. An index past the end of a list appends. The
 * text must parse or be blank, and what it has on the way must be of the right kind.
 */
export function withJsonValue(text: string, path: JsonPath, value: unknown): string {
  const [old, key] = [nodeAt(text, path), path.at(-1)];
  if (old) return splice(text, old.offset, endOf(old), formatted(text, value, indentAt(text, old.offset)));
  const eol = detectLineEnd(text);
  if (key === undefined) return `${text}${/[^\uFEFF\n]$/.test(text) ? eol : ""}${formatted(text, value, "")}${eol}`;
  const parent = nodeAt(text, path.slice(0, -1));
  if (parent) return appendTo(text, parent, typeof key === "string" ? `${JSON.stringify(key)}: ` : "", value);
  return withJsonValue(text, path.slice(0, -1), typeof key === "string" ? { [key]: value } : [value]);
}

/** The comma that follows a member, past any comments. */
const commaAfter = (text: string, member: Node): number | undefined => {
  const gap = /^(?:\s|\/\/[^\n]*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*,/.exec(
    text.slice(endOf(member), member.parent && endOf(member.parent)),
  )?.[0];
  return gap === undefined ? undefined : endOf(member) + gap.length - 1;
};

export function withoutJsonValue(text: string, path: JsonPath): string {
  const node = nodeAt(text, path);
  const member = node?.parent?.type === "property" ? node.parent : node;
  const parent = member?.parent;
  if (!member || !parent?.children) return text;
  const start = member.offset - spaceBefore(text, member.offset).length;
  const previous = parent.children[parent.children.indexOf(member) - 1];
  const comma = commaAfter(text, previous ?? member);
  if (comma === undefined) {
    const closingLine = detectLineEnd(text) + indentAt(text, parent.offset);
    return splice(text, start, endOf(member) + (text.startsWith(closingLine, endOf(member)) ? closingLine.length : 0));
  }
  if (previous) return splice(splice(text, start, endOf(member)), comma, comma + 1);
  return splice(splice(text, comma, comma + 1), start, endOf(member));
}
