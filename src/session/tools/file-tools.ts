// Read, Write and Edit. They have the same names and fields as in Claude Code, so that the same hooks guard both.
import type { EditInput, FileInput, ReadInput } from "./file-operations.ts";
import { MAX_READ_LINES, stringField, type Tool } from "./tool.ts";

const operations = () => import("./file-operations.ts");
const file_path = stringField("An absolute path, or one relative to the working folder");

export const FILE_TOOLS: Tool[] = [
  {
    name: "Read",
    description: `Read a text file with line numbers, at most ${MAX_READ_LINES} lines at a time, or list a folder.`,
    required: { file_path },
    optional: { offset: { type: "integer", description: "The first line, from 1" }, limit: { type: "integer" } },
    readOnly: true,
    run: async (input: ReadInput, state) => (await operations()).readPage(state, input),
  },
  {
    name: "Write",
    description: "Create a file, or replace all of its text.",
    required: { file_path, content: stringField() },
    run: async (input: FileInput & { content: string }, state) =>
      (await operations()).changeFile(state, "Write", input, () => input.content),
  },
  {
    name: "Edit",
    description: "Replace exact text in a file. It must occur once, unless replace_all is set.",
    required: { file_path, old_string: stringField(), new_string: stringField() },
    optional: { replace_all: { type: "boolean" } },
    run: async (input: EditInput, state) => (await operations()).editFile(state, input),
  },
];
