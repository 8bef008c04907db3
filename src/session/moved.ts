// After a project has moved, `relink` moves its transcripts, but the paths inside them still name the old place.
import fs from "node:fs";
import path from "node:path";
import { ancestors, isInside } from "../system/paths.ts";
import { projectFolder } from "../workspace/auto-memory.ts";
import { findProject } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Where this project's root was when the session ran in `cwd`, if the transcript has been moved here since. */
export function formerRoot(workspace: Workspace, transcript: string, cwd: string): string | undefined {
  const holdsTranscript = (dir: string): boolean => projectFolder(workspace, dir) === path.dirname(transcript);
  if (holdsTranscript(cwd)) return undefined;
  return ancestors(cwd).find((root) => holdsTranscript(path.join(workspace.root, path.relative(root, cwd))));
}

/**
 * Gives today's path of a recorded file. Where a record does not name its root, that is worked out from its working
 * folder. `cwds` are all of the transcript's working folders, in order.
 */
export function relocator(workspace: Workspace, transcript: string, cwds: string[]) {
  const [first] = cwds;
  const hasMoved = first !== undefined && formerRoot(workspace, transcript, first) !== undefined;
  const roots = new Map<string, string | undefined>();
  for (const cwd of hasMoved ? cwds : []) {
    if (cwd !== first && findProject(cwd).root === workspace.root) continue;
    const known = [...roots.values()].find((root) => root && isInside(root, cwd));
    roots.set(cwd, known ?? formerRoot(workspace, transcript, cwd));
  }
  return (file: string, cwd: string, recordedRoot: string): string => {
    const isFormer = recordedRoot && (hasMoved || !fs.existsSync(recordedRoot));
    const root = isFormer ? recordedRoot : roots.get(cwd);
    return root && isInside(root, file) ? path.join(workspace.root, path.relative(root, file)) : file;
  };
}
