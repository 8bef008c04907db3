// One round with the remote: fetch, merge, push. The link is saved before and after each step that could be cut short.
import type { NoteFolder } from "../notes/folder.ts";
import { INDEX_NAME } from "../notes/index-limits.ts";
import { isIndexFile, isNoteFile } from "../notes/names.ts";
import { SECRET_RULES_VERSION } from "../secrets/version.ts";
import { CarryoverError } from "../system/errors.ts";
import {
  type Data,
  isUnchanged,
  keyOf,
  type Link,
  linkPath,
  linkText,
  type Mark,
  markFiles,
  treePath,
} from "./link.ts";
import { secretsIn } from "./local.ts";
import { saveLink } from "./lock.ts";
import { indexFilesIn } from "./merge/index-files.ts";
import { outgoing } from "./outgoing.ts";
import type { Texts } from "./portable.ts";
import { listProjects, type Remote } from "./remote.ts";
import { changesBetween, labelOf, lastByName, leftOf, movedBetween, type Synced } from "./report.ts";
import { createCommit, createRepository, fetchBranch, pushCommit } from "./repository.ts";
import { planMerge, writeMerge } from "./take-in.ts";
import { readTree, type Tree } from "./tree.ts";

export interface Round {
  data: Data;
  notebook: NoteFolder;
  /** Finds the project's memory folder again, since it may change during the fetch. */
  openFolder(): Promise<NoteFolder>;
  remote: Remote;
  name: string;
  /** The branch's commit when the remote was listed. */
  listed: string | undefined;
  dryRun?: boolean;
}

/** The branch's newest commit, its notes, and the base that it shares with this folder. */
function fetchSides({ remote, name, listed }: Round, { dir, pushing, base }: Link) {
  createRepository(remote, listed);
  const marks = [pushing ?? [], base ?? []].flat();
  const { tip, mark, bySync } = listed ? fetchBranch(remote, name, listed, marks) : ({} as Record<string, undefined>);
  const { texts, refused }: Tree = tip ? readTree(remote, tip, dir) : { texts: new Map(), refused: [] };
  // A branch that someone emptied by hand is like a folder that was: an accident, as far as sync can tell.
  const isTrusted = mark && (bySync || [...texts.keys()].some((file) => isNoteFile(dir, file)));
  const past = isTrusted ? (mark.commit === tip ? texts : readTree(remote, mark.commit, dir).texts) : undefined;
  // The merge base is the last synced commit, limited to what this folder received. If the remote has lost that commit,
  // it is the remote's files that have not changed since. A merge cannot delete a file that is not in the base.
  const shared: Texts = new Map(
    [...(past ?? texts)].filter(
      ([file, text]) => (past && !isNoteFile(dir, file)) || isUnchanged(mark ?? base, dir, file, text),
    ),
  );
  // A note that has become something which is refused was not deleted.
  const unusable = new Set(refused.map((left) => left.name));
  for (const file of shared.keys()) if (unusable.has(treePath(dir, file))) shared.delete(file);
  return { tip, theirs: texts, refused, shared, rewritten: base !== undefined && !past };
}

/** Adds what it does to `report`. Returns the link to save, or undefined where another machine pushed first. */
export async function exchange(round: Round, given: Link, report: Synced): Promise<Link | undefined> {
  const { data, openFolder, notebook, remote, name, dryRun } = round;
  const { dir, root } = given;
  const { tip, theirs, refused, shared, rewritten } = fetchSides(round, given);

  function markOf(commit: string, texts: Texts, barred: Map<string, string>): Mark {
    const taken = [...texts].filter(([file, text]) => !barred.has(file) || shared.get(file) === text);
    return { commit, seen: markFiles(dir, taken), ...(taken.length < texts.size && { partial: true }) };
  }
  const withSent = (link: Link, texts: Texts): Link => ({
    ...link,
    sent: [...new Set([...link.sent, ...[...texts.keys()].map((file) => keyOf(dir, file))])],
  });

  const { merge, link } = await notebook.store.write(async (transaction) => {
    // Another project may have saved in this folder during the fetch.
    if ((await openFolder()).dir !== dir)
      throw new CarryoverError("conflict", "The memory folder changed during the sync.");
    const merge = await planMerge(transaction, given, shared, theirs);
    const base = tip === undefined ? undefined : markOf(tip, theirs, merge.barred);
    const cleared = { pushing: undefined, formerDir: undefined, secretFreeBy: undefined };
    const link = withSent({ ...given, base, ...cleared }, theirs);
    const record = { path: linkPath(data, root), text: linkText(link) };
    if (!dryRun) report.changes.push(...(await writeMerge(transaction, notebook, merge.ours, merge.texts, record)));
    return { merge, link };
  });
  const { texts, held } = await outgoing(dir, merge.texts, theirs, merge.barred);
  const checked = given.secretFreeBy === SECRET_RULES_VERSION ? given.base : undefined;
  const unchecked = [...theirs].filter(([file, text]) => !isUnchanged(checked, dir, file, text));
  const exposed = await secretsIn(dir, unchecked);
  const moved = movedBetween(dir, merge.ours, merge.texts);
  const mended = moved.length > 0 && !merge.restored && changesBetween(shared, theirs).size === 0;
  report.received = lastByName([...moved.filter(({ name }) => !mended || name !== INDEX_NAME), ...report.received]);
  for (const [file, copy] of merge.conflicts)
    report.conflicts.push({ name: labelOf(dir, file), copy: labelOf(dir, copy) });
  Object.assign(report, { refused, held: await leftOf(dir, held), exposed: await leftOf(dir, exposed) });
  if (merge.restored) report.restored = true;
  if (rewritten) report.rewritten = true;
  if (mended) report.mended = true;

  // The index is marked as it is here, with the lines that stay home, so that those do not count as unsent.
  const settled = new Map([...texts].filter(([file]) => !isIndexFile(dir, file)));
  for (const [file, text] of indexFilesIn(dir, merge.texts)) settled.set(file, text);
  const changes = changesBetween(theirs, texts);
  const commit = changes.size > 0 && !dryRun ? createCommit(remote, tip, dir, changes) : tip;
  const mark = commit === undefined ? undefined : markOf(commit, settled, merge.barred);
  if (commit && commit !== tip) {
    await saveLink(data, root, withSent({ ...link, pushing: mark }, texts));
    try {
      pushCommit(remote, name, commit, tip);
    } catch (error) {
      const now = listProjects(remote).get(name);
      if (now === tip) throw error;
      if (now !== commit) return undefined;
    }
  }
  report.sent = movedBetween(dir, theirs, texts);
  const isSecretFree = [...exposed.keys()].every(
    (file) => texts.get(file) !== theirs.get(file) && !isIndexFile(dir, file),
  );
  const secretFreeBy = isSecretFree ? SECRET_RULES_VERSION : undefined;
  return withSent({ ...link, base: mark, erased: [], secretFreeBy }, texts);
}
