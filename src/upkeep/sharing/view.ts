// Gives a project only its own notes, when another project's path maps to the same default memory folder.
import path from "node:path";
import type { Change, HistoryQuery, Plan, Store, StoredFile, StoreReader, Transaction } from "../../changes/store.ts";
import { type BeforeApply, type NoteFolder, ownFolderHasNotes } from "../../notes/folder.ts";
import { parseBlocks } from "../../notes/index/entries.ts";
import { isIndexFile, isNoteFile, noteName } from "../../notes/names.ts";
import { CarryoverError, errorMessage } from "../../system/errors.ts";
import { isInside } from "../../system/paths.ts";
import { defaultMemoryDir, ownMemoryDir, usesOwnMemoryDir } from "../../workspace/auto-memory.ts";
import { localSettingsPath } from "../../workspace/settings.ts";
import { findProjectsWithSameSlug } from "../../workspace/slug-collisions.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { FolderOwnership } from "./authors.ts";
import { writeFolderSetting } from "./own-folder.ts";

type History = StoreReader["history"];
type HistoryFilter = (all: History, query?: HistoryQuery) => Promise<Change[]>;

/** Wraps a store so that `read` supplies the history of `dir`, both inside and outside transactions. */
function withHistory(store: Store, dir: string, read: HistoryFilter): Store {
  const wrap =
    (reader: StoreReader): History =>
    async (folder, query) =>
      folder === dir
        ? (await read(reader.history, query && { ...query, limit: undefined })).slice(0, query?.limit)
        : reader.history(folder, query);
  return {
    ...store,
    history: wrap(store),
    write: (work, options) => store.write((inner) => work({ ...inner, history: wrap(inner) }), options),
  };
}

const isChangeOf = (root: string, { files }: Change): boolean =>
  files.some((diff) => diff.project === root || (!isInside(diff.folder, diff.path) && isInside(root, diff.path)));

/** Returns the project's own folder. Its history includes the project's earlier changes in the default folder. */
function withOwnFolder(original: NoteFolder, workspace: Workspace, notify?: (message: string) => void): NoteFolder {
  const { root } = workspace;
  const dir = ownMemoryDir(workspace, root);
  const store = withHistory(original.store, dir, async (history, query) => {
    const own = await history(dir, query);
    const ids = new Set(own.map(({ id }) => id));
    const earlier = (await history(defaultMemoryDir(workspace, root), query)).filter(
      (change) => !ids.has(change.id) && isChangeOf(root, change),
    );
    return earlier.length > 0 ? [...own, ...earlier].sort((a, b) => Date.parse(b.at) - Date.parse(a.at)) : own;
  });
  if (usesOwnMemoryDir(workspace)) return { ...original, store };

  let hasTriedSetting = false;
  const beforeApply: BeforeApply = async (transaction, plan) => {
    if (hasTriedSetting || !plan.some((file) => file.after !== null && isInside(dir, file.path))) return;
    const moved = `This project has its own memory folder, ${dir}, so that its notes are not shared with another project.`;
    try {
      await writeFolderSetting(transaction, workspace);
      notify?.(`${moved} Claude Code finds it through autoMemoryDirectory in ${localSettingsPath(root)}.`);
    } catch (error) {
      const hint = (error instanceof CarryoverError && error.hint) || "";
      notify?.(`${moved} Claude Code still uses the default one: ${errorMessage(error)} ${hint}`.trim());
    }
    hasTriedSetting = true;
  };
  const seenBy = `${original.seenBy}, which now has its own memory folder`;
  return { ...original, store, dir, beforeApply, seenBy };
}

/** Returns the shared folder with other projects' notes hidden and protected from changes. */
function hideOthersNotes(
  original: NoteFolder,
  root: string,
  { authors }: FolderOwnership,
  refusal: (action: string) => Error,
): NoteFolder {
  const { store, dir } = original;
  const isHidden = (file: string): boolean => (authors.get(file)?.project ?? root) !== root;
  // Each project sees a different index text but shares the cache, so the index needs a version for each project.
  const visible = <File extends StoredFile>(files: File[]): File[] =>
    files
      .filter((file) => !isHidden(file.path))
      .map((file) => (isIndexFile(dir, file.path) ? { ...file, text: undefined, version: file.version + root } : file));
  const hiddenLinks = (file: string, text: string | null): string[] =>
    parseBlocks(file, text ?? "").flatMap(({ targets }) => targets.filter(isHidden));
  const sameSlug = findProjectsWithSameSlug(root);
  const isOtherProjectsChange = (change: Change): boolean =>
    !isChangeOf(root, change) &&
    (change.files.some((diff) => isHidden(diff.path)) || sameSlug.some((other) => isChangeOf(other, change)));

  const visibleChanges =
    (reader: StoreReader): StoreReader["changes"] =>
    async (...query) => {
      const listing = await reader.changes(...query);
      return { ...listing, files: visible(listing.files) };
    };
  // Erasing a note passes no query and gets the whole history, since any change to the index may quote the note.
  const base = withHistory(store, dir, async (history, query) =>
    (await history(dir, query)).filter((one) => !query || !isOtherProjectsChange(one)),
  );

  // A writer sees other projects' notes as empty files, so their names stay taken. It sees the whole index.
  const forWriter = (inner: Transaction): Transaction => ({
    ...inner,
    changes: visibleChanges(inner),
    read: async (file) => (isHidden(file) ? "" : inner.read(file)),
  });
  const view: Store = {
    ...base,
    write: (work, options) => base.write((inner) => work(forWriter(inner)), options),
    async read(file) {
      const text = isHidden(file) ? null : await store.read(file);
      if (text === null || !isIndexFile(dir, file)) return text;
      // Blank the hidden entries instead of removing them, because the doctor's repairs rely on line numbers.
      return parseBlocks(file, text)
        .map((block) => (block.targets.some(isHidden) ? block.text.replace(/[^\r\n]+/g, "") : block.text))
        .join("");
    },
    stat: async (file) => (isHidden(file) ? null : store.stat(file)),
    list: async (folder) => visible(await store.list(folder)),
    drift: async (folder, paths) => (await store.drift(folder, paths)).filter((file) => !isHidden(file.path)),
    changes: visibleChanges(store),
  };

  function check(plan: Plan, action: string): void {
    const foreign = plan.find((file) => isHidden(file.path));
    if (foreign) throw refusal(`changing "${noteName(dir, foreign.path)}"`);
    const deleted = plan.filter(({ path, after }) => after === null && isNoteFile(dir, path));
    if (action === "delete" && deleted.length > 1) throw refusal("deleting a folder of notes");
    const indexes = plan.filter((file) => isIndexFile(dir, file.path));
    const kept = new Set(indexes.flatMap((file) => hiddenLinks(file.path, file.after)));
    const lost = indexes.find((file) => hiddenLinks(file.path, file.before).some((note) => !kept.has(note)));
    if (lost) throw refusal(`replacing ${path.basename(lost.path)}`);
  }
  return { ...original, store: view, beforeApply: async (_, plan, change) => check(plan, change?.action ?? "") };
}

/** Returns the notes that this project may use: its own folder, or its part of the shared one. */
export async function restrictToProject(original: NoteFolder, workspace: Workspace, notify?: (text: string) => void) {
  if (workspace.autoMemory.chosenBy || ownFolderHasNotes(workspace)) return withOwnFolder(original, workspace, notify);
  const { findNoteOwners, mixedFolderError } = await import("./authors.ts");
  const sharing = await findNoteOwners(workspace, original.store);
  if (sharing.state === "foreign") return withOwnFolder(original, workspace, notify);
  return hideOthersNotes(original, workspace.root, sharing, (action) => mixedFolderError(sharing, action));
}
