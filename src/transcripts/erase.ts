// Erases sessions for good, from both the archive and the cache.
import fs from "node:fs";
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import { eraseFacts } from "../notes/facts/files.ts";
import { CarryoverError } from "../system/errors.ts";
import { listFolder } from "../system/files.ts";
import { HOOK_RECORDS } from "../workspace/data-folder.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { deleteCopies, removeFromCache } from "./archive/delete.ts";
import { copyName } from "./archive/files.ts";
import { archiveDir, copyPath } from "./archive/settings.ts";
import { deleteBriefFiles } from "./handoff/brief-file.ts";
import type { Pass } from "./indexing/pass.ts";
import { withPass } from "./indexing/run.ts";
import { planDataChange, RECORDS_FILE } from "./records.ts";
import type { SessionCache } from "./session-cache.ts";
import type { Source } from "./source.ts";

/** Deletes archived copies before cache entries. If the process is killed in between, the next pass does the rest. */
export async function eraseSources(pass: Pass, sources: Source[]): Promise<void> {
  await deleteCopies(pass, sources.map(copyName));
  removeFromCache(pass, sources);
  eraseFacts(pass.workspace.dataDir, "sessions");
  pass.index.compact();
  const kept = sources.find(({ copy }) => copy && fs.existsSync(copyPath(pass.workspace, copy)));
  if (kept) throw new CarryoverError("forbidden", `Cannot delete ${kept.copy} from ${archiveDir(pass.workspace)}.`);
}

/** A prompt that waits for a tool call stays behind if its host quits. Its folder's name does not tell its session. */
function deleteHeldPrompts({ dataDir }: Workspace): void {
  const dir = path.join(dataDir, HOOK_RECORDS);
  for (const entry of listFolder(dir).filter((one) => one.isDirectory()))
    fs.rmSync(path.join(dir, entry.name, "prompt"), { force: true });
}

/** Also records the ids, so that the sessions are not indexed again even if their transcripts stay. */
export async function eraseSessions(caches: SessionCache, workspace: Workspace, ids: string[]): Promise<void> {
  const erased = new Set(ids);
  // A brief may quote several sessions, so all of them go.
  deleteBriefFiles(workspace, { all: true });
  deleteHeldPrompts(workspace);
  await applyPlan(workspace, () => [
    planDataChange(workspace, RECORDS_FILE, ({ purged, moved }) => ({
      purged: [...new Set([...purged, ...ids])],
      moved: Object.fromEntries(Object.entries(moved).filter(([id]) => !erased.has(id))),
    })),
  ]);
  await withPass(caches, workspace, { discoverOnly: true, onDisk: true }, (pass) => {
    const sources = pass.index.docs().filter(({ session }) => erased.has(session));
    return eraseSources(pass, sources);
  });
}
