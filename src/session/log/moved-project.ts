// After a project has moved, `relink` moves its transcripts, but the paths inside them still name the old place.
import fs from "node:fs";
import path from "node:path";
import { ancestors, isInside } from "../../system/paths.ts";
import { claudeProjectDir } from "../../workspace/auto-memory.ts";
import { findProject } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** If the transcript has been moved here, returns the root that the project had when the session ran in `cwd`. */
export function findFormerRoot(workspace: Workspace, transcript: string, cwd: string): string | undefined {
  const isTranscriptFolderOf = (dir: string): boolean => claudeProjectDir(workspace, dir) === path.dirname(transcript);
  if (isTranscriptFolderOf(cwd)) return undefined;
  return ancestors(cwd).find((root) => isTranscriptFolderOf(path.join(workspace.root, path.relative(root, cwd))));
}

/**
 * Returns a function that maps a recorded path to the file's current path. If a record does not name its project root,
 * the root is derived from its working folder. `cwds` lists the transcript's working folders in order.
 */
export function createPathMapper(workspace: Workspace, transcript: string, cwds: string[]) {
  const [first] = cwds;
  const hasMoved = first !== undefined && findFormerRoot(workspace, transcript, first) !== undefined;
  const roots = new Map<string, string | undefined>();
  for (const cwd of hasMoved ? cwds : []) {
    if (cwd !== first && findProject(cwd).root === workspace.root) continue;
    const known = [...roots.values()].find((root) => root && isInside(root, cwd));
    roots.set(cwd, known ?? findFormerRoot(workspace, transcript, cwd));
  }
  return (file: string, cwd: string, recordedRoot: string): string => {
    const isFormer = recordedRoot && (hasMoved || !fs.existsSync(recordedRoot));
    const root = isFormer ? recordedRoot : roots.get(cwd);
    return root && isInside(root, file) ? path.join(workspace.root, path.relative(root, file)) : file;
  };
}
