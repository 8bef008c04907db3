// Read, Write and Edit, with the names and fields that Claude Code's have, so that the same hooks guard both.
import { CarryoverError } from "../system/errors.ts";
import { replaceEverywhere } from "./replace.ts";
import { type Tool, text } from "./tool.ts";

const MAX_LINES = 2000;
const MAX_CHARS = 100_000;

const file_path = text("Absolute, or from the working folder");
const files = () => import("./files.ts");

interface Read {
  file_path: string;
  offset?: number;
  limit?: number;
}

interface Edit {
  file_path: string;
  old_string: string;
  new_string: string;
  replace_all?: boolean;
}

async function excerpt(whole: string, { offset = 1, limit = MAX_LINES }: Read): Promise<string> {
  const { numbered } = await import("../notes/tool/view.ts");
  const [lines, first] = [whole.replace(/^\uFEFF/, "").split("\n"), Math.max(1, offset)];
  const page = numbered(lines.slice(first - 1, first - 1 + Math.min(Math.max(1, limit), MAX_LINES)), first);
  const shown = page.slice(0, MAX_CHARS).replace(/[\ud800-\udbff]$/, "");
  const last = first - 1 + shown.split("\n").length;
  return shown === page && last === lines.length
    ? shown
    : `${shown}\n(A part only. The file has ${lines.length} lines.)`;
}

function edited(before: string | null, { file_path: file, old_string, new_string, replace_all }: Edit): string {
  if (before === null) throw new CarryoverError("not-found", `There is no file ${file}.`);
  const { after, count } = replaceEverywhere(before, old_string, new_string);
  if (count === 1 || (count > 1 && replace_all)) return after;
  const fault = count > 1 ? `occurs ${count} times in ${file}: add context, or set replace_all` : `is not in ${file}`;
  throw new CarryoverError("bad-input", `old_string ${fault}.`);
}

export const FILE_TOOLS: Tool[] = [
  {
    name: "Read",
    description: `Read a text file with line numbers, at most ${MAX_LINES} lines at a time, or list a folder.`,
    required: { file_path },
    optional: { offset: { type: "integer", description: "The first line, from 1" }, limit: { type: "integer" } },
    readOnly: true,
    run: async (input: Read, state) => excerpt(await (await files()).readFile(state, input.file_path), input),
  },
  {
    name: "Write",
    description: "Make a file, or replace all of its text.",
    required: { file_path, content: text() },
    run: async (input: { file_path: string; content: string }, state) =>
      (await files()).changeFile(state, "Write", input, () => input.content),
  },
  {
    name: "Edit",
    description: "Replace exact text in a file. It must occur once, unless replace_all is set.",
    required: { file_path, old_string: text(), new_string: text() },
    optional: { replace_all: { type: "boolean" } },
    run: async (input: Edit, state) =>
      (await files()).changeFile(state, "Edit", input, (before) => edited(before, input)),
  },
];
