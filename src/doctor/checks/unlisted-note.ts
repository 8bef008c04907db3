import type { NoteFolder } from "../../notes/folder.ts";
import { entryFor } from "../../notes/index/entries.ts";
import { keepWithinLimits, OTHER_FOLDERS, putEntries } from "../../notes/index/list.ts";
import { readListings } from "../../notes/index/pages.ts";
import { indexPath, nameOf } from "../../notes/names.ts";
import type { Check } from "../check.ts";
import { blocksOf, linksOf } from "../evidence/note-index.ts";
import type { Subject } from "../subject.ts";

async function unlisted(subject: Subject, { store, dir }: NoteFolder): Promise<string[]> {
  const { index } = subject.context;
  if (index?.derived) return (await (await import("../../notes/derived-index.ts")).deriveIndex(store, dir)).unlisted;
  const stored = subject.documentsByPath.get(indexPath(dir));
  // An entry past the cut is the overflow's fault.
  const cutOff = new Set(stored && index?.cut ? blocksOf(stored).flatMap(({ targets }) => targets) : []);
  return (await linksOf(subject)).filter((file) => !cutOff.has(file));
}

export default {
  code: "unlisted-note",
  severity: "error",
  async find(subject) {
    if (!subject.folder || subject.notes.length === 0) return [];
    const { dir } = subject.folder;
    return (await unlisted(subject, subject.folder))
      .filter((file) => subject.documentsByPath.has(file) && !OTHER_FOLDERS.test(nameOf(dir, file)))
      .map((path) => ({
        path,
        message: `${nameOf(dir, path)}.md is not in the index, so the agent does not know that it is there.`,
        fix: "Add a line for it to MEMORY.md.",
        repairable: true,
      }));
  },
  async repair(draft, problems, { folder, notes }) {
    const dir = folder?.dir ?? "";
    const [wanted, listed] = [new Set(problems.map(({ path }) => path)), await readListings(draft, dir)];
    const entries = [];
    for (const { path, note } of notes) {
      if (!wanted.has(path) || listed.has(path) || !(await draft.exists(path))) continue;
      entries.push({ path, type: note.type, text: entryFor(dir, path, note.description) });
    }
    await putEntries(draft, dir, entries);
    await keepWithinLimits(draft, dir);
  },
} satisfies Check;
