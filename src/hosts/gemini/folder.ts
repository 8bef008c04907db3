// No record of Gemini CLI's holds the session's folder.
import { createHash } from "node:crypto";
import path from "node:path";
import { readText } from "../../system/files.ts";
import { ancestors } from "../../system/paths.ts";
import { asObject, parseRecord } from "../reading/values.ts";
import type { Transcript } from "../transcript.ts";

/** The folder that holds a transcript's `chats` folder. */
const projectDir = (file: string): string => file.slice(0, file.lastIndexOf(`${path.sep}chats${path.sep}`));

/** Newer releases write the folder's path beside the chats. */
export const markedFolder = (transcript: Transcript): string | null =>
  readText(path.join(projectDir(transcript.path), ".project_root"))?.trim() || null;

/** Older ones keep only its SHA-256, which is tried against each folder that is known or that lies above `paths`. */
export function folderByHash(hash: string, transcript: Transcript, paths: string[]): string | null {
  const stored = (name: string) => parseRecord(readText(path.join(projectDir(transcript.path), "../..", name)) ?? "");
  const known = Object.keys({ ...asObject(stored("projects.json")?.projects), ...stored("trustedFolders.json") });
  const candidates = new Set([...known, transcript.near ?? "", ...paths].filter(path.isAbsolute).flatMap(ancestors));
  return [...candidates].find((dir) => createHash("sha256").update(dir).digest("hex") === hash) ?? null;
}
