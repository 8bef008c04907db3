import type { NoteFolder } from "../../notes/folder.ts";
import { foldIfNeeded, NON_NOTE_FOLDERS, putEntries } from "../../notes/index/add-entries.ts";
import { formatEntry } from "../../notes/index/entries.ts";
import { readEntriesByTarget } from "../../notes/index/pages.ts";
import { indexPath, noteName } from "../../notes/names.ts";
import type { Check } from "../check.ts";
import { readBlocks, traceIndexLinks } from "../evidence/note-index.ts";
import type { ProjectMemory } from "../project-memory.ts";

async function unlisted(subject: ProjectMemory, { store, dir }: NoteFolder): Promise<string[]> {
  const { index } = subject.context;
  if (index?.derived) return (await (await import("../../notes/index/derive.ts")).deriveIndex(store, dir)).unlisted;
  const stored = subject.documentsByPath.get(indexPath(dir));
  // An entry beyond the size limit is reported as `index-overflow` instead.
  const cutOff = new Set(stored && index?.cut ? readBlocks(stored).flatMap(({ targets }) => targets) : []);
  return (await traceIndexLinks(subject)).filter((file) => !cutOff.has(file));
}

export default {
  code: "unlisted-note",
  severity: "error",
  async find(subject) {
    if (!subject.folder || subject.notes.length === 0) return [];
    const { dir } = subject.folder;
    return (await unlisted(subject, subject.folder))
      .filter((file) => subject.documentsByPath.has(file) && !NON_NOTE_FOLDERS.test(noteName(dir, file)))
      .map((path) => ({
        path,
        message: `${noteName(dir, path)}.md is not in the index, so the agent does not know that it exists.`,
        fix: "Add a line for it to MEMORY.md.",
        repairable: true,
      }));
  },
  async repair(draft, problems, { folder, notes }) {
    const dir = folder?.dir ?? "";
    const [wanted, listed] = [new Set(problems.map(({ path }) => path)), await readEntriesByTarget(draft, dir)];
    const entries = [];
    for (const { path, note } of notes) {
      if (!wanted.has(path) || listed.has(path) || !(await draft.exists(path))) continue;
      entries.push({ path, type: note.type, text: formatEntry(dir, path, note.description) });
    }
    await putEntries(draft, dir, entries);
    await foldIfNeeded(draft, dir);
  },
} satisfies Check;
