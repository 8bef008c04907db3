// Converts snapshots to and from transcript records in Claude Code's format. Extra fields are under `carryover`.
import path from "node:path";
import { asObject, asText } from "../../hosts/reading/values.ts";
import { type JsonObject, valueAt } from "../../system/files.ts";
import { isInside, realPath } from "../../system/paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { FileState, SessionLog, Snapshot } from "../log/log.ts";
import { replaceAcrossLineEnds } from "../tools/replace-text.ts";
import { hashWithLf } from "./snapshot-storage.ts";

export interface StoredSnapshot extends Omit<Snapshot, "copy"> {
  /** The file name of the copy. */
  name: string;
  /** The working folder at the time. */
  cwd: string;
  /** The project's root at the time. Claude Code does not record it. */
  root: string;
  /** The id of the record that it follows. This tells apart two sessions in one transcript. */
  follows: string;
}

export function encodeSnapshot(log: SessionLog, { cwd, root }: Workspace, snapshot: Snapshot): JsonObject[] {
  const { prompt, path: file, copy, before, after, chunks, link, newFolder, folderModes } = snapshot;
  const timestamp = new Date().toISOString();
  // Claude Code reads a null name as "the file did not exist", and its rewind would then delete the file.
  const backupFileName = chunks ? "kept-in-chunks" : copy ? path.basename(copy) : null;
  const version = log.snapshots.filter((earlier) => earlier.path === file).length + 1;
  const modes = { before: before?.mode, after: after?.mode };
  const delta = {
    type: "file-history-delta",
    messageId: log.lastId,
    snapshotMessageId: prompt,
    trackingPath: isInside(cwd, file) ? path.relative(cwd, file) : file,
    backup: { backupFileName, version, backupTime: timestamp, realParentDir: path.dirname(file) },
    carryover: { before: before?.digest, after: after?.digest, modes, chunks, link, newFolder, folderModes, root },
    cwd,
    timestamp,
  };
  if (log.snapshots.some((earlier) => earlier.prompt === prompt)) return [delta];
  const opening = { messageId: prompt, trackedFileBackups: {}, timestamp };
  return [{ type: "file-history-snapshot", messageId: prompt, snapshot: opening, isSnapshotUpdate: false }, delta];
}

function parseFileState(ownFields: JsonObject, side: "before" | "after"): FileState | undefined {
  const [digest, mode] = [asText(ownFields[side]), valueAt(ownFields, "modes", side)];
  return digest ? { digest, mode: typeof mode === "number" ? mode : undefined } : undefined;
}

/** A relative path in a record is resolved from `firstCwd`, the folder that the session began in. */
export function parseSnapshots(record: JsonObject, cwd: string, firstCwd: string): StoredSnapshot[] {
  if (!asText(record.type).startsWith("file-history-")) return [];
  const isDelta = record.type === "file-history-delta";
  const files = isDelta
    ? { [asText(record.trackingPath)]: record.backup }
    : asObject(valueAt(record, "snapshot", "trackedFileBackups"));
  const prompt = asText(isDelta ? record.snapshotMessageId : valueAt(record, "snapshot", "messageId"));
  const ownFields = asObject(record.carryover);
  const { chunks, link, newFolder, folderModes } = ownFields as Partial<Snapshot>;
  const follows = record.carryover ? asText(record.messageId) : prompt;
  const [before, after] = [parseFileState(ownFields, "before"), parseFileState(ownFields, "after")];
  const common = { prompt, follows, root: asText(ownFields.root), before, after, chunks, link, newFolder, folderModes };
  return Object.entries(files).flatMap(([tracked, backup]) => {
    const { backupFileName: name, realParentDir } = asObject(backup);
    if (name !== null && !asText(name)) return [];
    const dir = asText(realParentDir);
    const place = dir
      ? { path: path.join(dir, path.basename(tracked)), cwd: cwd || firstCwd }
      : { path: path.resolve(firstCwd, tracked), cwd: firstCwd };
    return { ...common, ...place, name: chunks ? "" : asText(name) };
  });
}

/** Turns the result of Claude Code's `Write` or `Edit` into a snapshot with the file's hashes before and after. */
export function parseEditReport(record: JsonObject, earlier: StoredSnapshot[]): StoredSnapshot[] {
  const { filePath, originalFile, content, oldString, newString, userModified } = asObject(record.toolUseResult);
  const isChange = typeof filePath === "string" && originalFile !== undefined;
  const last = isChange && earlier.findLast(({ path }) => path === filePath || path === realPath(filePath));
  if (!last) return [];
  const original = typeof originalFile === "string" ? originalFile : undefined;
  const edited = oldString
    ? original && replaceAcrossLineEnds(original, asText(oldString), asText(newString)).after
    : newString;
  const toFileState = (text: unknown): FileState | undefined =>
    typeof text === "string" ? { digest: hashWithLf(text) } : undefined;
  const after = toFileState(!userModified && (content ?? edited));
  return [{ ...last, isEditReport: true, before: toFileState(original), after }];
}
