import { hitsText } from "../context/found.ts";
import { forget } from "../notes/forget.ts";
import { isNoteFile } from "../notes/names.ts";
import { type RememberOptions, remember } from "../notes/remember.ts";
import { fileAt, type MemoryToolCommand } from "../notes/tool/commands.ts";
import { runMemoryTool } from "../notes/tool/run.ts";
import { type Notes, noteSaved } from "./state.ts";
import { type Tool, text } from "./tool.ts";

export const memoryTools = ({ notebook, search }: Notes): Tool[] => [
  {
    name: "remember",
    description: "Save one fact for later sessions, as a note with its line in the index.",
    required: { text: text("The fact, and why it holds") },
    optional: {
      type: { type: "string", enum: ["user", "feedback", "project", "reference"] },
      name: text("A few words joined by dashes. The name of an existing note replaces its text"),
      description: text("One line for the index"),
    },
    async run({ text, ...options }: RememberOptions & { text: string }, state) {
      const { name, path, status } = await remember(notebook, text, options);
      if (status === "unchanged") return `Already saved as ${name}.`;
      noteSaved(state, path);
      return `Saved as ${name}.`;
    },
  },
  {
    name: "forget",
    description: "Remove a note that is wrong or no longer wanted, with its line in the index.",
    required: { name: text("The note's file name, without .md") },
    async run({ name }: { name: string }, state) {
      const { notes } = await forget(notebook, [name]);
      state.options.onEvent?.({ type: "forgot", paths: notes.map((note) => note.path) });
      return `Removed ${name}.`;
    },
  },
  {
    name: "search",
    description: "Search the memory by keywords, beyond what the index shows.",
    required: { query: text() },
    readOnly: true,
    run: async ({ query }: { query: string }) => hitsText(await search(query)),
  },
  {
    name: "memory",
    description:
      "View and change the files of the memory, which lie under /memories. /memories/MEMORY.md is the index.",
    required: { command: { type: "string", enum: ["view", "create", "str_replace", "insert", "delete", "rename"] } },
    optional: {
      path: text("For every command but rename"),
      view_range: { type: "array", items: { type: "integer" }, description: "view: the first and last line" },
      file_text: text("create"),
      old_str: text("str_replace"),
      new_str: text("str_replace"),
      insert_line: { type: "integer", description: "insert: after this line" },
      insert_text: text("insert"),
      old_path: text("rename"),
      new_path: text("rename"),
    },
    async run(command: MemoryToolCommand, state) {
      const answer = await runMemoryTool(notebook, command);
      if (command.command === "view" || command.command === "rename") return answer;
      const file = fileAt(notebook.dir, command.path);
      if (command.command === "delete") state.options.onEvent?.({ type: "forgot", paths: [file] });
      else if (isNoteFile(notebook.dir, file)) noteSaved(state, file);
      return answer;
    },
  },
];
