// Sets one field of a note's front matter where it stands, and leaves every other line alone.
import { splitLines } from "../markdown/lines.ts";

const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? "";
const isContent = (line: string): boolean => /^\s*[^#\s]/.test(line);

/** The index after the last line of the field that starts at `start`. Comments after it are not its own. */
function endOf(lines: string[], start: number): number {
  const depth = indentOf(lines[start] ?? "").length;
  const next = lines.findIndex((line, i) => i > start && isContent(line) && indentOf(line).length <= depth);
  return lines.findLastIndex((line, i) => (next < 0 || i < next) && isContent(line)) + 1;
}

function setIn(lines: string[], indent: string, key: string, value: string, eol: string): string[] | undefined {
  const field = new RegExp(`^(${indent}["']?${key}["']?[ \\t]*:)(?:[ \\t]+[\\w:.+"'-]+([ \\t]+#.*))?`);
  const at = lines.findIndex((line) => field.test(line));
  if (at < 0) return undefined;
  const [, head, comment = ""] = field.exec(lines[at] ?? "") ?? [];
  // In a description, ` #` is read as part of the text.
  return lines.toSpliced(at, endOf(lines, at) - at, `${head} ${value}${key === "description" ? "" : comment}${eol}`);
}

/** `value` is YAML. A new field goes under `metadata`, if that is a block, except for a description. */
export function withField(yaml: string, key: string, value: string, eol: string): string {
  const inline = new RegExp(
    `^(metadata:[ \\t]*\\{(?:.*,)?[ \\t]*["']?${key}["']?:[ \\t]*)(?![ \\t])[^,}]*[^,}\\s]`,
    "m",
  );
  if (inline.test(yaml)) return yaml.replace(inline, (_, head) => head + value);

  const lines = splitLines(yaml);
  const start = key === "description" ? 0 : lines.findIndex((line) => /^metadata:\s*(#|$)/.test(line)) + 1;
  const block = start > 0 ? lines.slice(start, endOf(lines, start - 1)) : [];
  const indent = indentOf(block.find(isContent) ?? "");
  const withBlock = (now: string[]): string =>
    [lines.slice(0, start), now, lines.slice(start + block.length)].flat().join("");
  const [nested, flat] = [setIn(block, indent, key, value, eol), setIn(lines, "", key, value, eol)];
  if (nested) return withBlock(nested);
  const line = `${indent}${key}: ${value}${eol}`;
  return flat?.join("") ?? (indent ? withBlock([...block, line]) : yaml + line);
}
