// A session's project is settled when it is first seen. Where its folder may later tell another one (a worktree, a
// subfolder, a folder outside git), the answer is kept here, so that it does not depend on the cache.
import fs from "node:fs";
import path from "node:path";
import { writing } from "../changes/folder/failure.ts";
import { parseRecord } from "../hosts/reading/values.ts";
import { readText } from "../system/files.ts";
import type { Workspace } from "../workspace/workspace.ts";

const FORMAT = 1;

const fileOf = ({ dataDir }: Workspace): string => path.join(dataDir, "session-projects.jsonl");

/** Each line begins with a line end, so one that a kill cut short spoils no other. */
const linesOf = (projects: Map<string, string>): string =>
  [...projects].map(([session, project]) => `\n${JSON.stringify({ version: FORMAT, session, project })}`).join("");

/** Projects by session id. */
export function readSessionProjects(workspace: Workspace): Map<string, string> {
  const projects = new Map<string, string>();
  for (const line of readText(fileOf(workspace))?.split("\n") ?? []) {
    const { session, project } = parseRecord(line) ?? {};
    if (typeof session === "string" && typeof project === "string" && !projects.has(session))
      projects.set(session, project);
  }
  return projects;
}

export function addSessionProjects(workspace: Workspace, projects: Map<string, string>): void {
  const file = fileOf(workspace);
  if (projects.size > 0) writing(file, () => fs.appendFileSync(file, linesOf(projects), { mode: 0o600 }));
}

/** Forgets the `erased` sessions, and those of their projects that are no longer `known`. */
export function forgetSessionProjects(workspace: Workspace, erased: Set<string>, known: Set<string>): void {
  const [file, all] = [fileOf(workspace), [...readSessionProjects(workspace)]];
  const roots = new Set(all.flatMap(([id, root]) => (erased.has(id) ? root : [])));
  if (roots.size === 0) return;
  const projects = new Map(all.filter(([id, root]) => !erased.has(id) && (known.has(id) || !roots.has(root))));
  writing(file, () => {
    fs.writeFileSync(`${file}.tmp`, linesOf(projects), { mode: 0o600 });
    fs.renameSync(`${file}.tmp`, file);
  });
}
