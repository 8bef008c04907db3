import type { FileChange } from "../../changes/plan.ts";
import { isInside } from "../../system/paths.ts";
import { dataChange, RECORDS } from "../../transcripts/records.ts";
import { findProject } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { projectWithin, type StoredSession } from "../stored-sessions.ts";
import { carried, type Route } from "./notes.ts";

/** With the old path gone, each of its subfolders looks like a project. The new place shows which of them are. */
export function sessionsThatMoved(workspace: Workspace, all: StoredSession[], [from, to]: Route): StoredSession[] {
  return all.filter(({ project }) => {
    if (project === from) return true;
    if (!project || !isInside(from, project) || projectWithin(workspace, from, project) !== from) return false;
    return findProject(carried(project, [from, to])).root === to;
  });
}

export function reassignment(workspace: Workspace, sessions: StoredSession[]): FileChange {
  const added = Object.fromEntries(sessions.map(({ sessionId }) => [sessionId, workspace.root]));
  return dataChange(workspace, RECORDS, ({ moved }) => ({ moved: { ...moved, ...added } }));
}
