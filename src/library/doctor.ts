import { commit } from "../changes/commit.ts";
import type { Finding } from "../doctor/check.ts";
import secretCheck from "../doctor/checks/secret.ts";
import { diagnose, draftRepairs, findRepairable, sortFindings } from "../doctor/doctor.ts";
import { type ProjectMemory, readProjectMemory } from "../doctor/project-memory.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { CarryoverError } from "../system/errors.ts";
import { shellQuote } from "../system/format.ts";
import { isInside } from "../system/paths.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import type { DoctorOptions, Memory, Repaired } from "./api.ts";
import { findGlobalFolder, openFolder, openOnDisk, readForChecks } from "./note-folders.ts";
import type { Runtime } from "./runtime.ts";
import { openSubagentFolders } from "./subagents.ts";

const NOTE_COMMAND = /`carryover (?:review|audit|forget|edit|promote|move|notes|history)\b/g;

/** Lists this project and, with `allProjects`, every other project that still exists. */
async function listWorkspaces(
  runtime: Runtime,
  memory: Memory,
  { allProjects, transcripts }: DoctorOptions,
): Promise<Workspace[]> {
  const here = runtime.workspace();
  if (runtime.scope === "global" && (allProjects || transcripts)) {
    throw new CarryoverError("bad-input", "Global notes belong to no project or session.", {
      hint: "Check them separately from all projects and from transcripts.",
    });
  }
  const projects = allProjects ? await memory.projects() : [];
  const roots = projects.flatMap(({ root, exists }) => (exists && root && root !== here.root ? root : []));
  return [here, ...roots.map((root) => workspaceAt(here, root))];
}

/** Even if auto memory is off or untrusted, a change to instruction files needs a folder for its history. */
export const openFolderToChange = (runtime: Runtime, { folder, workspace }: ProjectMemory): Promise<NoteFolder> =>
  folder ? openFolder(runtime, workspace) : openOnDisk(runtime, workspace);

/** With a custom store, only its own files may change, because one change cannot also cover files on disk. */
export const mayChange = ({ options }: Runtime, { folder }: ProjectMemory, file = ""): boolean =>
  !options.store || !folder || (file !== "" && isInside(folder.dir, file));

/** A secret in a global note reaches this project too, so it is reported even without `scope: "global"`. */
async function findGlobalSecrets(runtime: Runtime): Promise<Finding[]> {
  const workspace = runtime.workspace();
  const folder = runtime.scope !== "global" && (await findGlobalFolder(runtime, workspace));
  return folder ? diagnose(await readProjectMemory(workspace, folder), [secretCheck]) : [];
}

/** Yields the project's memory and then each subagent's, with the findings of `find` that are about that memory. */
async function* examine(runtime: Runtime, workspace: Workspace, find: (project: ProjectMemory) => Promise<Finding[]>) {
  const project = await readForChecks(runtime, workspace);
  const findings = await find(project);
  project.facts?.save();
  yield { runtime, project, findings };
  for (const { name: agent, runtime: own, folder } of await openSubagentFolders(runtime, workspace)) {
    const project = await readProjectMemory(workspace, folder);
    const findings = (await find(project))
      .filter(({ path }) => isInside(folder.dir, path))
      .map((finding) => ({
        ...finding,
        agent,
        fix: finding.fix.replace(NOTE_COMMAND, (words) => `${words} --agent ${shellQuote(agent)}`),
      }));
    yield { runtime: own, project, findings, agent };
  }
}

export async function doctor(runtime: Runtime, memory: Memory, options: DoctorOptions = {}): Promise<Finding[]> {
  const found = new Map((await findGlobalSecrets(runtime)).map((finding) => [JSON.stringify(finding), finding]));
  for (const workspace of await listWorkspaces(runtime, memory, options)) {
    for await (const { findings } of examine(runtime, workspace, diagnose))
      for (const finding of findings) {
        // The user's own files load in every project, but each finding is reported once.
        const key = JSON.stringify(finding);
        if (!found.has(key)) found.set(key, options.allProjects ? { ...finding, project: workspace.root } : finding);
      }
  }
  if (!options.transcripts) return sortFindings([...found.values()]);
  const ids = options.allProjects ? undefined : new Set((await memory.sessions()).map(({ sessionId }) => sessionId));
  const stored = await (await import("../doctor/stored-secrets.ts")).findStoredSecrets(runtime.workspace(), ids);
  return sortFindings([...found.values(), ...stored]);
}

export async function repair(runtime: Runtime, memory: Memory, options: DoctorOptions = {}): Promise<Repaired[]> {
  const repaired: Repaired[] = [];
  for (const workspace of await listWorkspaces(runtime, memory, options)) {
    for await (const { runtime: owner, project, agent, ...found } of examine(runtime, workspace, findRepairable)) {
      const findings = found.findings.filter(({ path }) => mayChange(owner, project, path));
      if (findings.length === 0) continue;
      const { store, dir, actor } = await openFolderToChange(owner, project);
      const { change } = await commit(store, { folders: [dir], actor, action: "repair" }, (draft) =>
        draftRepairs(draft, project, findings),
      );
      if (change) repaired.push({ project: workspace.root, findings, change: change.id, ...(agent && { agent }) });
    }
  }
  return repaired;
}
