// To change a file, its new text is staged beside it and swapped in by a rename. A backup allows a rollback.
import fs from "node:fs";
import path from "node:path";
import { CarryoverError, changedSinceReadError, tryOrUndefined } from "../../system/errors.ts";
import { lstatIfExists, readBytes, renameFile, retryWhileInUse, statIfExists } from "../../system/files.ts";
import { ancestors, isInside, realPath } from "../../system/paths.ts";
import { isUtf8Text } from "../../system/utf8.ts";
import { requireHome } from "../../workspace/machine-paths.ts";
import type { FileAttributes, FileChange } from "../plan.ts";
import { resolveWriteTarget } from "../write-target.ts";
import { fileVersion } from "./listing.ts";

/** One file's record in the crash recovery journal. It contains paths, and none of the file's text. */
export interface Step {
  target: string;
  /** The temporary file with the new text. A deletion has none. */
  staged?: string;
  /** The old file, kept until the change is complete. A new file has none. */
  backup?: string;
  /** The target's `fileVersion`. Crash recovery compares it to tell whether someone has edited the file since. */
  version: string;
  madeFolder?: string; // The topmost folder that the step creates. A rollback removes it.
  prune?: string; // After a deletion, empty folders are removed up to and including this one.
  /** The attributes of a deleted file, or of the symlink through which a file is created. */
  form?: FileAttributes;
}

/** This is also true for a dangling symlink. */
const exists = (file: string): boolean => lstatIfExists(file) !== undefined;

const readSymlink = (file: string): FileAttributes | undefined =>
  lstatIfExists(file)?.isSymbolicLink() ? { link: fs.readlinkSync(file) } : undefined;

const readAttributes = (file: string): FileAttributes => ({
  mode: fs.statSync(file).mode & 0o7777,
  ...readSymlink(file),
});

/** `lossy` allows a file that is not UTF-8, even though decoding it loses bytes. */
export function requireUnchanged({ path: file, before }: FileChange, lossy: boolean): void {
  const bytes = readBytes(file);
  if ((bytes?.toString() ?? null) !== before) throw changedSinceReadError(file);
  if (bytes && !lossy && !isUtf8Text(bytes)) {
    throw new CarryoverError("unreadable", `${file} is not valid UTF-8, so changing it would damage it.`, {
      hint: "Save it as UTF-8, and try again.",
    });
  }
}

export function planStep({ path: file, before, after, prune, form }: FileChange, uniqueId: string): Step {
  requireHome(file);
  const target = after === null && !form?.link ? file : resolveWriteTarget(file);
  const tempPath = (suffix: string): string => path.join(path.dirname(target), `.carryover-${uniqueId}.${suffix}`);
  // A rename would replace a file that its owner has made read-only.
  if (before !== null) fs.accessSync(target, fs.constants.W_OK);
  return {
    target,
    staged: after === null ? undefined : tempPath("new"),
    backup: before === null ? undefined : tempPath("old"),
    version: "",
    madeFolder: before === null ? ancestors(path.dirname(target)).findLast((dir) => !fs.existsSync(dir)) : undefined,
    prune,
    form: after === null ? readAttributes(target) : before === null ? readSymlink(file) : undefined,
  };
}

function writeStagedFile({ target, staged, madeFolder }: Step, { after, modified, form, movedFrom }: FileChange): void {
  if (!staged || after === null) return;
  if (madeFolder) fs.mkdirSync(path.dirname(target), { recursive: true });
  if (form?.link) {
    fs.symlinkSync(form.link, staged);
    return;
  }
  const old = statIfExists(movedFrom ?? target);
  const mode = old?.mode ?? form?.mode;
  const descriptor = fs.openSync(staged, "wx", mode === undefined ? 0o666 : 0o600);
  try {
    fs.writeFileSync(descriptor, after);
    if (old && process.getuid?.() === 0) fs.fchownSync(descriptor, old.uid, old.gid);
    if (mode !== undefined) fs.fchmodSync(descriptor, mode);
    if (modified) fs.futimesSync(descriptor, new Date(), Date.parse(modified) / 1000);
    fs.fdatasyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Writes the new file beside its target, and backs up the old one. */
export function stage(step: Step, file: FileChange): void {
  writeStagedFile(step, file);
  if (!step.backup || !step.staged) return;
  try {
    // A hard link takes no space, so the old file can be restored even on a full disk.
    fs.linkSync(step.target, step.backup);
  } catch {
    fs.copyFileSync(step.target, step.backup);
  }
}

/** Making a backup with a hard link changes the file's ctime, so this version leaves it out. */
export const versionWithoutCtime = (file: string): string => fileVersion(statIfExists(file)).replace(/:[^:]*$/, "");

export const isSwapped = ({ staged, backup = "" }: Step): boolean => (staged ? !exists(staged) : exists(backup));

export function swap({ target, staged, backup }: Step): void {
  if (staged) renameFile(staged, target);
  else if (backup) renameFile(target, backup);
}

/** A rename survives a power cut only after its folder has been flushed. */
export function flushFolders(steps: Step[]): void {
  for (const dir of new Set(steps.map(({ target }) => path.dirname(target)))) {
    // Windows and some network file systems cannot open or flush a folder.
    const descriptor = tryOrUndefined(() => fs.openSync(dir, "r"));
    if (descriptor === undefined) continue;
    tryOrUndefined(() => fs.fsyncSync(descriptor));
    fs.closeSync(descriptor);
  }
}

export function rollBack({ target, backup }: Step): void {
  if (backup) renameFile(backup, target);
  else removeFile(target);
}

function removeEmptyFolders(from: string, top: string): void {
  try {
    for (let dir = realPath(from); isInside(top, dir); dir = path.dirname(dir)) {
      if (fs.existsSync(dir)) fs.rmdirSync(dir);
    }
  } catch {
    // The folder is not empty, so it stays.
  }
}

export function cleanUp(steps: Step[], applied: boolean): void {
  for (const file of steps.flatMap(({ staged, backup }) => [staged, backup])) {
    if (file && statIfExists(path.dirname(file))?.isDirectory()) removeFile(file);
  }
  for (const step of steps) {
    const top = applied ? step.prune : step.madeFolder;
    if (top) removeEmptyFolders(path.dirname(step.target), realPath(top));
  }
}

/** Avoids `fs.rmSync`, because its first call loads more code than the whole rest of a save runs. */
export function removeFile(file: string): void {
  if (exists(file)) retryWhileInUse(() => fs.unlinkSync(file));
}
