// Deletes notes for good. Unlike `forget`, it leaves nothing of them in the index or the history.
import { basename } from "node:path";
import { type CommitOptions, commitInTransaction, recordOutsideChanges } from "../changes/commit.ts";
import { maskedPath } from "../changes/mask-names.ts";
import type { StoreReader } from "../changes/store.ts";
import { splitLines } from "../markdown/lines.ts";
import { requireUtf8 } from "../system/utf8.ts";
import { eraseFromHistory } from "./erase-history.ts";
import type { NoteFolder } from "./folder.ts";
import { type Forgotten, withNames } from "./forget.ts";
import { findPathIncludingDeleted } from "./history.ts";
import { foldIfNeeded } from "./index/add-entries.ts";
import { eraseLines } from "./index/erase-lines.ts";
import { readIndexFiles } from "./index/pages.ts";
import { isNoteFile } from "./names.ts";
import { removeNotes } from "./remove.ts";
import { resolveNotePath } from "./resolve-path.ts";

/** An index line that mentions an erased note among other things, and was left for the user to check. */
export interface Mention {
  path: string;
  line: number;
}

/** Finds the lines that are in `mentions`, or that still contain a note's file name, as a comment may. */
async function findMentions(store: StoreReader, dir: string, mentions: Set<string>, paths: string[]) {
  const names = new Set(paths.map((file) => basename(file).toLowerCase()));
  const namesNote = (text: string): boolean =>
    text.split(/[\s`'"()[\]<>*:,|/@#]/).some((word) => names.has(word.toLowerCase()));
  return (await readIndexFiles(store, dir)).flatMap(({ path, text }) =>
    splitLines(text).flatMap((line, i) => (mentions.has(line) || namesNote(line) ? { path, line: i + 1 } : [])),
  );
}

/** With `includeForgotten`, the result also includes every note that was forgotten earlier. */
export async function findPathsToErase(
  store: StoreReader,
  dir: string,
  names: string[],
  includeForgotten: boolean,
): Promise<string[]> {
  const paths = new Set<string>();
  for (const name of names) {
    const [given, found] = [resolveNotePath(dir, name), await findPathIncludingDeleted(store, dir, name)];
    // The cache and a sync remote know a note by its real name, even where the history has masked that.
    paths.add(found === maskedPath(given) ? given : found);
  }
  const known = includeForgotten
    ? [...(await store.history(dir, {})).flatMap(({ files }) => files), ...(await store.drift(dir))]
    : [];
  for (const { path } of known) if (isNoteFile(dir, path) && !(await store.stat(path))) paths.add(path);
  return [...paths];
}

export function forgetForever(
  { store, dir, actor }: NoteFolder,
  paths: string[],
): Promise<Forgotten & { erased: string[]; mentions: Mention[] }> {
  return store.write(async (transaction) => {
    await recordOutsideChanges(transaction, dir);
    const [gone, mentions] = [new Set(paths), new Set<string>()];
    const options: CommitOptions = { folders: [dir], actor, action: "forget", unrecorded: paths };
    const { change } = await commitInTransaction(transaction, options, async (draft) => {
      await removeNotes(draft, dir, paths, (file, text) => {
        const rest = eraseLines(file, requireUtf8(file, text), gone);
        for (const line of rest.mentions) mentions.add(line);
        return rest.text;
      });
      await foldIfNeeded(draft, dir);
    });
    const erased = await eraseFromHistory(transaction, dir, [...paths, ...paths.map(maskedPath)], change?.id);
    return { notes: withNames(dir, paths), erased, mentions: await findMentions(transaction, dir, mentions, paths) };
  });
}
