// Sets one field in a note's front matter, and leaves every other line as it is.
import { splitLines } from "../markdown/lines.ts";

const leadingSpace = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? "";
const isContent = (line: string): boolean => /^\s*[^#\s]/.test(line);

/** Returns the index after the last line of the field at `start`. Trailing comments are not part of the field. */
function findFieldEnd(lines: string[], start: number): number {
  const depth = leadingSpace(lines[start] ?? "").length;
  const next = lines.findIndex((line, i) => i > start && isContent(line) && leadingSpace(line).length <= depth);
  return lines.findLastIndex((line, i) => (next < 0 || i < next) && isContent(line)) + 1;
}

function replaceField(lines: string[], indent: string, key: string, value: string, eol: string): string[] | undefined {
  const field = new RegExp(`^(${indent}["']?${key}["']?[ \\t]*:)(?:[ \\t]+[\\w:.+"'-]+([ \\t]+#.*))?`);
  const at = lines.findIndex((line) => field.test(line));
  if (at < 0) return undefined;
  const [, head, comment = ""] = field.exec(lines[at] ?? "") ?? [];
  // In a description, ` #` is read as part of the text.
  const line = `${head} ${value}${key === "description" ? "" : comment}${eol}`;
  return lines.toSpliced(at, findFieldEnd(lines, at) - at, line);
}

/** `value` is YAML. A new field other than `description` goes under `metadata`, if that is an indented block. */
export function withField(yaml: string, key: string, value: string, eol: string): string {
  const inline = new RegExp(
    `^(metadata:[ \\t]*\\{(?:.*,)?[ \\t]*["']?${key}["']?:[ \\t]*)(?![ \\t])[^,}]*[^,}\\s]`,
    "m",
  );
  if (inline.test(yaml)) return yaml.replace(inline, (_, head) => head + value);

  const lines = splitLines(yaml);
  const start = key === "description" ? 0 : lines.findIndex((line) => /^metadata:\s*(#|$)/.test(line)) + 1;
  const block = start > 0 ? lines.slice(start, findFieldEnd(lines, start - 1)) : [];
  const indent = leadingSpace(block.find(isContent) ?? "");
  const withBlock = (newBlock: string[]): string =>
    [lines.slice(0, start), newBlock, lines.slice(start + block.length)].flat().join("");
  const [nested, flat] = [replaceField(block, indent, key, value, eol), replaceField(lines, "", key, value, eol)];
  if (nested) return withBlock(nested);
  const line = `${indent}${key}: ${value}${eol}`;
  return flat?.join("") ?? (indent ? withBlock([...block, line]) : yaml + line);
}
