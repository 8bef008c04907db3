import type { AuditedNote } from "../../index.ts";
import { count, formatAge, formatDay } from "../../system/format.ts";
import { lines, paragraphs, section, table } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";
import { defineCommand } from "../command.ts";
import { AGENT_OPTION, GLOBAL_OPTION, scopeOption, suggestCommand } from "../note-commands.ts";

const COLOURS = { KEEP: style.green, MERGE: style.cyan, DROP: style.red, CHECK: style.yellow };

function formatPromotions(notes: AuditedNote[]): string {
  const rows = notes.flatMap(({ name, promote }) =>
    promote ? [[`${name}.md`, [promote.to, ...(promote.paths ?? [])].join(" ")]] : [],
  );
  return section("These notes are rules, and belong in an instruction file:", rows);
}

function formatUse({ usage }: AuditedNote): string {
  if (!usage) return "not checked";
  return usage.lastUsed
    ? `${count(usage.recalled + usage.opened, "time")}, last ${formatAge(usage.lastUsed)}`
    : "never";
}

export default defineCommand({
  summary: "Check the notes against the code and each other, and list those to merge, drop or check",
  options: {
    all: { help: "Also list the notes to keep" },
    index: { help: "Print the index as it would be after the repairs, merges and drops" },
    ...GLOBAL_OPTION,
    ...AGENT_OPTION,
  },
  run: async ({ memory, options }) =>
    options.index ? memory.draftIndex(scopeOption(options)) : memory.audit(scopeOption(options)),
  render(notes, { short, options }) {
    if (typeof notes === "string") return notes.trimEnd();
    if (notes.length === 0) return "There are no notes here yet.";
    const shown = notes.filter(({ verdict }) => options.all || verdict !== "KEEP");
    const rows = shown.map((note) => [
      `${note.name}.md`,
      note.type ?? "-",
      formatDay(note.modified),
      formatUse(note),
      COLOURS[note.verdict](note.verdict),
      short(note.reason),
    ]);
    const totals = Object.keys(COLOURS).map(
      (verdict) => `${notes.filter((note) => note.verdict === verdict).length} ${verdict}`,
    );
    const hasNothingToDo = notes.every(({ verdict, promote }) => verdict === "KEEP" && !promote);
    return paragraphs(
      rows.length > 0 && table(rows, { head: ["File", "Type", "Date", "Used", "Verdict", "Why"] }),
      formatPromotions(notes),
      lines(
        `${count(notes.length, "note")}: ${totals.join(", ")}.`,
        notes.some(({ verdict }) => verdict === "KEEP") &&
          `KEEP means that nothing was found against a note. Its meaning was not checked.${options.all ? "" : " --all lists those notes too."}`,
        !hasNothingToDo &&
          `Nothing was changed. \`${suggestCommand("review", options)}\` acts on these, and \`${suggestCommand("audit --index", options)}\` previews the new index.`,
      ),
    );
  },
});
