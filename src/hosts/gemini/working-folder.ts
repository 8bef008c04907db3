// Finds the working folder of a Gemini CLI session, which its transcript does not record.
import { createHash } from "node:crypto";
import path from "node:path";
import { readText } from "../../system/files.ts";
import { ancestors } from "../../system/paths.ts";
import { asObject, parseRecord } from "../reading/values.ts";
import type { Transcript } from "../transcript.ts";

/** The folder that contains a transcript's `chats` folder. */
const projectDir = (file: string): string => file.slice(0, file.lastIndexOf(`${path.sep}chats${path.sep}`));

/** Newer releases write the working folder's path to a file beside the chats. */
export const readProjectRoot = (transcript: Transcript): string | null =>
  readText(path.join(projectDir(transcript.path), ".project_root"))?.trim() || null;

/** Older releases store only the path's SHA-256, so this hashes each known folder and each one above `paths`. */
export function findFolderByHash(hash: string, transcript: Transcript, paths: string[]): string | null {
  const readJson = (name: string) => parseRecord(readText(path.join(projectDir(transcript.path), "../..", name)) ?? "");
  const known = Object.keys({ ...asObject(readJson("projects.json")?.projects), ...readJson("trustedFolders.json") });
  const candidates = new Set(
    [...known, transcript.candidateCwd ?? "", ...paths].filter(path.isAbsolute).flatMap(ancestors),
  );
  return [...candidates].find((dir) => createHash("sha256").update(dir).digest("hex") === hash) ?? null;
}
