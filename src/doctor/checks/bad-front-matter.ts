import { NOTE_TYPES } from "../../notes/format.ts";
import { splitNote } from "../../notes/split.ts";
import type { Check, Problem } from "../check.ts";
import type { NoteDocument } from "../document.ts";
import { frontMatterFix } from "../evidence/files/front-matter.ts";

/** Matches fields at the top of a note whose `---` lines were not recognized as front matter. */
const STRAY_FIELDS = /^\uFEFF?\s{0,200}---[ \t]*(?:\r\n?|\n)(name|description|type|metadata):/;

function findFault({ text, error, note }: NoteDocument): Pick<Problem, "message" | "fix"> | undefined {
  const { yaml } = splitNote(text);
  if (error) {
    return {
      message: `The front matter is not valid YAML (${error}), so tools may miss this note's description and type.`,
      fix: 'Close any open bracket or quote. Put "quotes" around each value that contains a colon or starts with a symbol.',
    };
  }
  if (yaml === undefined && STRAY_FIELDS.test(text)) {
    return {
      message: "The front matter is not recognized and is read as plain text, so this note has no description or type.",
      fix: frontMatterFix(text),
    };
  }
  if (note.type !== null || !/^[ \t]*type:[ \t]+\S/m.test(yaml ?? "")) return undefined;
  return {
    message: "The type is unknown, so this note is treated as having no type.",
    fix: `Use one of ${NOTE_TYPES.join(", ")}.`,
  };
}

export default {
  code: "bad-front-matter",
  severity: "warning",
  find: ({ notes }) =>
    notes.flatMap((note) => {
      const fault = findFault(note);
      return fault ? { path: note.path, line: 1, ...fault } : [];
    }),
} satisfies Check;
