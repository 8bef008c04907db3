// Repeats fetch, merge and push until a push succeeds.
import path from "node:path";
import type { NoteFolder } from "../notes/folder.ts";
import { SECRET_RULES_VERSION } from "../secrets/version.ts";
import { CarryoverError, errorCode } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { normalizeAddress, redactAddress } from "../system/git-address.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { countUnsentChanges, readLocalFiles } from "./local-files.ts";
import { createRemote, type SyncOptions } from "./options.ts";
import { listBranches } from "./remote.ts";
import { listConflicts, listSkipped, type Synced } from "./report.ts";
import { branchName, isCommitName, readState, type SyncState, withMemoryFolder } from "./state.ts";
import { fileKey, isUnchanged } from "./synced-commit.ts";

/** Finds the project's memory folder, which can change between two syncs. */
export interface Folders {
  /** Throws if the folder may not be synced, for example because it also has another project's notes. */
  open(): Promise<NoteFolder>;
  /** Lists the notes in a former folder that the user has separated from this project's. */
  othersNotesIn(dir: string): Promise<string[]>;
}

const MAX_ROUNDS = 12;

/** Whether the branch name could belong to another project with the same first commit. */
function isNameAmbiguous(state: SyncState, known: SyncState | undefined, branches: Map<string, string>): boolean {
  const { root, remote, names, isNamed, base, pushing } = state;
  if (isNamed || !names.some(isCommitName)) return false;
  if (!base && !pushing) return true;
  const isNewRemote = known && normalizeAddress(known.remote, root) !== normalizeAddress(remote, root);
  const tip = branches.get(names[0] ?? "");
  return isNewRemote === true && tip !== undefined && tip !== base?.commit;
}

/** Points the state at the folder `dir`. It marks other projects' notes sent from a shared folder for deletion. */
async function followFolder(folders: Folders, given: SyncState, dir: string): Promise<SyncState> {
  const state = withMemoryFolder(given, dir);
  const { formerDir, base, erased } = state;
  if (!formerDir || !base) return state;
  const others = await folders.othersNotesIn(formerDir);
  const sent = others.filter((file) => isUnchanged(base, formerDir, file, readText(file) ?? ""));
  return { ...state, erased: [...erased, ...sent.map((file) => fileKey(formerDir, file))] };
}

export async function runRounds(
  workspace: Workspace,
  folders: Folders,
  options: SyncOptions,
  first: SyncState,
  scratch: string,
) {
  const { root, auto, remote: address } = first;
  const known = readState(workspace, root);
  const lists = { received: [], sent: [], conflicts: [], held: [], exposed: [], refused: [], changes: [] };
  const isGlobal = options.scope === "global";
  const subject = isGlobal ? { project: workspace.configDir, scope: "global" as const } : { project: root };
  const report: Synced = { ...subject, remote: redactAddress(address), branch: "", auto, ...lists };
  for (let round = 1, state = first; round <= MAX_ROUNDS; round++) {
    const folder = await folders.open();
    const { dir } = folder;
    state = await followFolder(folders, state, dir);
    // Use a new repository each time, since a git process left by a killed sync may still be writing to the last one.
    const remote = createRemote(workspace, address, path.join(scratch, `${process.pid}-${round}`), options);
    const branches = listBranches(remote);
    if (round === 1 && isNameAmbiguous(state, known, branches)) {
      const { chooseBranch } = await import("./branch-name.ts");
      const { name, related } = await chooseBranch(remote, branches, state, options.chooseBranch);
      state = { ...state, names: [name], isNamed: true, base: undefined, pushing: undefined };
      if (related) report.related = related;
    }
    const [name = ""] = state.names;
    const tip = branches.get(name);
    report.branch = branchName(name);
    const isChecked = state.secretFreeBy === SECRET_RULES_VERSION && !state.formerDir;
    // Only a merge can tell which instruction files take part, so a global sync has no shortcut.
    if (!isGlobal && isChecked && tip && tip === state.base?.commit && !state.base.partial) {
      const local = readLocalFiles(state);
      const { unsent, held } = await countUnsentChanges(local, state);
      const conflicts = listConflicts(state, local.texts.keys());
      if (unsent === 0) return { state, report: { ...report, conflicts, held: await listSkipped(dir, held) } };
    }
    try {
      const { exchange } = await import("./exchange.ts");
      const place = { workspace, folder, openFolder: folders.open };
      const done = await exchange({ ...place, remote, name, listed: tip, dryRun: options.dryRun }, state, report);
      if (done) return { state: done, report };
    } catch (error) {
      if (errorCode(error) !== "conflict" || round === MAX_ROUNDS) throw error;
    }
    await new Promise((resume) => setTimeout(resume, 50 * round * Math.random()));
    const saved = readState(workspace, root);
    if (saved?.remote === address && saved.names[0] === name) state = saved;
  }
  throw new CarryoverError("conflict", `${report.remote} keeps changing, so this machine's notes were not sent.`, {
    hint: "Nothing is lost. Run `carryover sync` again.",
  });
}
