import type { Draft } from "../../changes/draft.ts";
import {
  appendLines,
  byteOrderMark,
  countLineEnds,
  detectLineEnd,
  lineFinder,
  splitLines,
  withLineEnd,
} from "../../markdown/lines.ts";
import { CarryoverError } from "../../system/errors.ts";
import { updateModifiedField } from "../format.ts";
import { isNoteFile } from "../names.ts";
import { validateText } from "../validate.ts";
import { type CommandOf, pathNotFoundError, resolveToolPath } from "./commands.ts";
import { numberLines, splitToolLines } from "./view.ts";

const SNIPPET_LINES = 2;

async function readExisting(draft: Draft, file: string, toolPath: string): Promise<string> {
  const text = (await draft.exists(file)) ? await draft.read(file) : null;
  if (text === null) throw pathNotFoundError(toolPath);
  return text;
}

export async function replaceText(draft: Draft, dir: string, file: string, text: string): Promise<void> {
  await validateText(text, await draft.read(file));
  await draft.write(file, isNoteFile(dir, file) ? updateModifiedField(text) : text);
}

export async function replace(draft: Draft, dir: string, command: CommandOf<"str_replace">): Promise<string> {
  const file = resolveToolPath(dir, command.path);
  const text = await readExisting(draft, file, command.path);
  // A model sees no carriage returns, and so sends none.
  const withFileLineEnds = (given: string): string => given.replace(/\r?\n/g, detectLineEnd(text));
  const old = text.includes(command.old_str) ? command.old_str : withFileLineEnds(command.old_str);
  const offsets: number[] = [];
  for (let at = old ? text.indexOf(old) : -1; at >= 0; at = text.indexOf(old, at + old.length)) offsets.push(at);
  const [at, second] = offsets;
  const refusal = (rest: string) => new CarryoverError("bad-input", `No replacement was performed${rest}`);
  if (at === undefined) throw refusal(`, old_str \`${command.old_str}\` did not appear verbatim in ${command.path}.`);
  if (second !== undefined) {
    const lines = [...new Set(offsets.map(lineFinder(text)))].join(", ");
    throw refusal(
      `. Multiple occurrences of old_str \`${command.old_str}\` in lines: ${lines}. Please ensure it is unique`,
    );
  }
  const added = withFileLineEnds(String(command.new_str ?? ""));
  await replaceText(draft, dir, file, text.slice(0, at) + added + text.slice(at + old.length));
  const line = countLineEnds(text, 0, at);
  const first = Math.max(0, line - SNIPPET_LINES);
  const snippet = (await readExisting(draft, file, command.path))
    .split("\n")
    .slice(first, line + countLineEnds(added) + SNIPPET_LINES + 1);
  return `The memory file has been edited. Here is the snippet showing the change (with line numbers):\n${numberLines(snippet, first + 1)}`;
}

export async function insert(draft: Draft, dir: string, command: CommandOf<"insert">): Promise<string> {
  const [file, at] = [resolveToolPath(dir, command.path), command.insert_line];
  const text = await readExisting(draft, file, command.path);
  const last = splitToolLines(text).length;
  if (!Number.isInteger(at) || at < 0 || at > last) {
    const range = `It should be within the range of lines of the file: [0, ${last}]`;
    throw new CarryoverError("bad-input", `Invalid \`insert_line\` parameter: ${at}. ${range}`);
  }
  const bom = byteOrderMark(text);
  const lines = splitLines(text.slice(bom.length));
  const head =
    at > 0
      ? appendLines(lines.slice(0, at).join(""), command.insert_text)
      : withLineEnd(command.insert_text, detectLineEnd(text));
  await replaceText(draft, dir, file, bom + head + lines.slice(at).join(""));
  return `The file ${command.path} has been edited.`;
}
