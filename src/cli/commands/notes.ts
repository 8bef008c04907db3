import { age, clip, count } from "../../system/words.ts";
import { paragraphs, table } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";
import { command } from "../command.ts";
import { AGENT_OPTION } from "../notes.ts";

export default command({
  summary: "List the notes, or show one",
  usage: "[NAME]",
  options: AGENT_OPTION,
  run: async ({ args: [name], memory }) => (name === undefined ? memory.notes() : memory.note(name)),
  render(result, { short }) {
    if (!Array.isArray(result)) {
      const { name, type, modified, path, description, body } = result;
      const heading = `${style.bold(name)}  ${style.dim(`${type ?? "no type"}, ${age(modified)}`)}\n${style.dim(short(path))}`;
      return paragraphs(heading, !body.includes(description.replace(/…$/, "")) && description, body.trim());
    }
    if (result.length === 0) return 'No notes yet. Save one with `carryover remember "TEXT"`.';
    const rows = result.map((note) => [
      clip(note.name, 200),
      note.type ?? "-",
      age(note.modified),
      clip(note.description, 70),
    ]);
    return paragraphs(
      table(rows, { head: ["Name", "Type", "Changed", "Description"] }),
      style.dim(count(rows.length, "note")),
    );
  },
});
