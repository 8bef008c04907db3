// The tools with which a model saves, removes, searches and edits notes.
import { hitsText } from "../context/recalled.ts";
import { forget } from "../notes/forget.ts";
import { isNoteFile } from "../notes/names.ts";
import { type RememberOptions, remember } from "../notes/remember.ts";
import { fileAt, type MemoryToolCommand } from "../notes/tool/commands.ts";
import { runMemoryTool } from "../notes/tool/run.ts";
import { type Notes, reportSavedNote } from "./state.ts";
import { stringField, type Tool } from "./tool.ts";

export const memoryTools = ({ folder, search }: Notes): Tool[] => [
  {
    name: "remember",
    description: "Save one fact for later sessions, as a note with its line in the index.",
    required: { text: stringField("The fact, and why it holds") },
    optional: {
      type: { type: "string", enum: ["user", "feedback", "project", "reference"] },
      name: stringField("A few words joined by dashes. The name of an existing note replaces its text"),
      description: stringField("One line for the index"),
    },
    async run({ text, ...options }: RememberOptions & { text: string }, state) {
      const { name, path, status } = await remember(folder, text, options);
      if (status === "unchanged") return `Already saved as ${name}.`;
      reportSavedNote(state, path);
      return `Saved as ${name}.`;
    },
  },
  {
    name: "forget",
    description: "Remove a note that is wrong or no longer wanted, with its line in the index.",
    required: { name: stringField("The note's file name, without .md") },
    async run({ name }: { name: string }, state) {
      const { notes } = await forget(folder, [name]);
      state.options.onEvent?.({ type: "forgot", paths: notes.map((note) => note.path) });
      return `Removed ${name}.`;
    },
  },
  {
    name: "search",
    description: "Search the memory by keywords, beyond what the index shows.",
    required: { query: stringField() },
    readOnly: true,
    run: async ({ query }: { query: string }) => hitsText(await search(query)),
  },
  {
    name: "memory",
    description:
      "View and change the files of the memory, which lie under /memories. /memories/MEMORY.md is the index.",
    required: { command: { type: "string", enum: ["view", "create", "str_replace", "insert", "delete", "rename"] } },
    optional: {
      path: stringField("For every command but rename"),
      view_range: { type: "array", items: { type: "integer" }, description: "view: the first and last line" },
      file_text: stringField("create"),
      old_str: stringField("str_replace"),
      new_str: stringField("str_replace"),
      insert_line: { type: "integer", description: "insert: after this line" },
      insert_text: stringField("insert"),
      old_path: stringField("rename"),
      new_path: stringField("rename"),
    },
    async run(command: MemoryToolCommand, state) {
      const answer = await runMemoryTool(folder, command);
      if (command.command === "view" || command.command === "rename") return answer;
      const file = fileAt(folder.dir, command.path);
      if (command.command === "delete") state.options.onEvent?.({ type: "forgot", paths: [file] });
      else if (isNoteFile(folder.dir, file)) reportSavedNote(state, file);
      return answer;
    },
  },
];
