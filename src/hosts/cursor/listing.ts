// The command-line agent writes a transcript for each chat. The editor keeps its chats in a database, and newer
// releases write transcripts too. A chat has the same key in both, so that it counts once.

import path from "node:path";
import { tryOrUndefined } from "../../system/errors.ts";
import { statIfExists } from "../../system/files.ts";
import { platform } from "../../system/platform.ts";
import { folderFromEnv, type HostPaths } from "../host.ts";
import { type ListOptions, TranscriptCollector } from "../listing.ts";
import type { Transcript } from "../transcript.ts";
import { listEditorChats, readLastActivity } from "./database.ts";

export interface Chat extends Transcript {
  /** The chat's transcript, if it has one. `path` is the database whenever that has the chat, since it says more. */
  logPath?: string;
}

export const transcriptsDir = (machine: HostPaths): string =>
  path.join(folderFromEnv(machine, "CURSOR_DATA_DIR", ".cursor"), "projects");

function applicationsDir(machine: HostPaths): string {
  const { variable, underHome } = platform().applicationData;
  return variable ? folderFromEnv(machine, variable, underHome) : path.join(machine.home, underHome);
}

export const editorDatabase = (machine: HostPaths): string =>
  path.join(applicationsDir(machine), "Cursor/User/globalStorage/state.vscdb");

/** A transcript is `ID.jsonl` or `ID/ID.jsonl`, and those of its subagents are in `ID/subagents`. */
function addLogs(listing: TranscriptCollector, top: string, keyOf: (id: string) => string): void {
  for (const project of listing.entries(top)) {
    for (const entry of listing.entries(`${project}${path.sep}agent-transcripts`)) {
      const id = path.basename(entry, ".jsonl");
      if (listing.skips(keyOf(id))) continue;
      if (entry.endsWith(".jsonl")) listing.add(entry);
      else listing.walk(entry, /\.jsonl$/, 1);
    }
  }
}

export function listChats(machine: HostPaths, options?: ListOptions): Chat[] {
  const [top, file] = [transcriptsDir(machine), editorDatabase(machine)];
  const keyOf = (id: string): string => `${top}#${id}`;
  const listing = new TranscriptCollector("cursor", options);
  addLogs(listing, top, keyOf);
  const chats = new Map<string, Chat>();
  // A chat that was moved to another folder leaves its older transcript behind.
  for (const log of listing.found.sort((a, b) => a.modifiedMs - b.modifiedMs)) {
    const id = path.basename(log.path, ".jsonl");
    if (!listing.skips(keyOf(id))) chats.set(id, { ...log, key: keyOf(id), logPath: log.path });
  }
  const stats = listing.attempt(file, () => statIfExists(file));
  const rows = stats ? listing.attempt(file, () => listEditorChats(file)) : [];
  for (const { id, version, bytes } of rows ?? []) {
    if (listing.skips(keyOf(id))) continue;
    let modifiedMs: number | undefined;
    chats.set(id, {
      host: "cursor",
      key: keyOf(id),
      path: file,
      version,
      bytes,
      logPath: chats.get(id)?.logPath,
      // The time is inside a large JSON value, and is needed only for a chat that has changed.
      get modifiedMs() {
        modifiedMs ??= tryOrUndefined(() => readLastActivity(file, id)) || (stats?.mtimeMs ?? 0);
        return modifiedMs;
      },
    });
  }
  return [...chats.values()];
}
