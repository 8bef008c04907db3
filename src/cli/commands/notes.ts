import { clip, count, formatAge } from "../../system/format.ts";
import { paragraphs, table } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";
import { defineCommand } from "../command.ts";
import { AGENT_OPTION } from "../note-commands.ts";

export default defineCommand({
  summary: "List the notes, or show one",
  usage: "[NAME]",
  options: AGENT_OPTION,
  run: async ({ args: [name], memory }) => (name === undefined ? memory.notes() : memory.note(name)),
  render(result, { short }) {
    if (!Array.isArray(result)) {
      const { name, type, modified, path, description, body } = result;
      const heading = `${style.bold(name)}  ${style.dim(`${type ?? "no type"}, ${formatAge(modified)}`)}\n${style.dim(short(path))}`;
      return paragraphs(heading, !body.includes(description.replace(/…$/, "")) && description, body.trim());
    }
    if (result.length === 0) return 'No notes yet. Save one with `carryover remember "TEXT"`.';
    const rows = result.map((note) => [
      clip(note.name, 200),
      note.type ?? "-",
      formatAge(note.modified),
      clip(note.description, 70),
    ]);
    return paragraphs(
      table(rows, { head: ["Name", "Type", "Changed", "Description"] }),
      style.dim(count(rows.length, "note")),
    );
  },
});
