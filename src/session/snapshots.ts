// Copies of files from before they changed, in Claude Code's place and format.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { FileChange } from "../changes/plan.ts";
import { writePrivately } from "../system/append.ts";
import { isInside } from "../system/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { currentPrompt } from "./checkpoints.ts";
import { type Log, store } from "./log.ts";
import { checkReach, readExactly } from "./reach.ts";

export const copyPath = ({ configDir }: Workspace, sessionId: string, name: string): string =>
  path.join(configDir, "file-history", sessionId, path.basename(name));

export const digestOf = (text: string | null): string =>
  text === null ? "absent" : createHash("sha256").update(text).digest("hex").slice(0, 16);

/** Keeps `file` as it is now, for a rewind to the latest prompt. `change` is what will be done to it, if that is known. */
export function snapshot(workspace: Workspace, log: Log, file: string, change?: FileChange): void {
  checkReach(workspace, file);
  const text = readExactly(file) ?? undefined;
  const prompt = currentPrompt(log);
  const digests = change && { before: digestOf(text ?? null), after: digestOf(change.after) };
  if (!log.path) return void log.snapshots.push({ prompt, path: file, text, digests });

  const copyOf = (version: number): string => copyPath(workspace, log.sessionId, `${digestOf(file)}@v${version}`);
  let version = log.snapshots.filter((earlier) => earlier.path === file).length + 1;
  while (fs.existsSync(copyOf(version))) version++;
  const copy = text === undefined ? undefined : copyOf(version);
  if (copy) writePrivately(copy, (mode) => fs.writeFileSync(copy, text ?? "", { mode, flag: "wx" }));

  const timestamp = new Date().toISOString();
  const opening = { messageId: prompt, trackedFileBackups: {}, timestamp };
  const isFirst = !log.snapshots.some((earlier) => earlier.prompt === prompt);
  store(log, [
    ...(isFirst
      ? [{ type: "file-history-snapshot", messageId: prompt, snapshot: opening, isSnapshotUpdate: false }]
      : []),
    {
      type: "file-history-delta",
      messageId: log.leaf,
      snapshotMessageId: prompt,
      trackingPath: isInside(workspace.cwd, file) ? path.relative(workspace.cwd, file) : file,
      backup: {
        backupFileName: copy ? path.basename(copy) : null,
        version,
        backupTime: timestamp,
        realParentDir: path.dirname(file),
      },
      carryover: digests,
      timestamp,
    },
  ]);
  log.snapshots.push({ prompt, path: file, copy, digests });
}
