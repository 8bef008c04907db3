import type { NoteFolder } from "../../notes/folder.ts";
import { foldIfNeeded, NON_NOTE_FOLDERS, putEntries } from "../../notes/index/add-entries.ts";
import { formatEntry } from "../../notes/index/entries.ts";
import { readEntriesByTarget } from "../../notes/index/pages.ts";
import { findUnreachableNotes } from "../../notes/index/unreachable.ts";
import { indexPath, noteName } from "../../notes/names.ts";
import type { Check } from "../check.ts";
import { readBlocks } from "../evidence/files/links.ts";
import { findMiscasedLinks } from "../evidence/files/spelling.ts";
import type { ProjectMemory } from "../project-memory.ts";

async function findUnlisted(memory: ProjectMemory, { store, dir }: NoteFolder): Promise<string[]> {
  const { index } = memory.context;
  if (index?.derived) return (await (await import("../../notes/index/derive.ts")).deriveIndex(store, dir)).unlisted;
  const indexFile = memory.documentsByPath.get(indexPath(dir));
  // An entry beyond the size limit is reported as `index-overflow` instead.
  const cutOff = new Set(indexFile && index?.cut ? readBlocks(indexFile).flatMap(({ targets }) => targets) : []);
  const files = [...memory.indexes, ...memory.notes, ...memory.unread.map(({ path }) => ({ path, text: "" }))];
  const miscased = new Set(findMiscasedLinks(memory).map(({ note }) => note));
  const texts = new Map(files.map(({ path, text }) => [path, text]));
  return (await findUnreachableNotes(dir, texts)).filter((file) => !cutOff.has(file) && !miscased.has(file));
}

export default {
  code: "unlisted-note",
  severity: "error",
  async find(memory) {
    if (!memory.folder || memory.notes.length === 0) return [];
    const { dir } = memory.folder;
    return (await findUnlisted(memory, memory.folder))
      .filter((file) => memory.documentsByPath.has(file) && !NON_NOTE_FOLDERS.test(noteName(dir, file)))
      .map((path) => ({
        path,
        message: `${noteName(dir, path)}.md is not in the index, so the agent does not know that it exists.`,
        fix: "Add a line for it to MEMORY.md.",
        repairable: true,
      }));
  },
  async repair(draft, problems, { folder, notes }) {
    const dir = folder?.dir ?? "";
    const [toAdd, listed] = [new Set(problems.map(({ path }) => path)), await readEntriesByTarget(draft, dir)];
    const entries = [];
    for (const { path, note } of notes) {
      if (!toAdd.has(path) || listed.has(path) || !(await draft.exists(path))) continue;
      entries.push({ path, type: note.type, text: formatEntry(dir, path, note.description) });
    }
    await putEntries(draft, dir, entries);
    await foldIfNeeded(draft, dir);
  },
} satisfies Check;
