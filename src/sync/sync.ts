// Syncs one project.
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { maskSecrets } from "../secrets/index.ts";
import { SECRET_RULES_VERSION } from "../secrets/version.ts";
import { CarryoverError, causeOf, codeOf } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { requirePerson } from "../workspace/agent-mark.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { canonical, checkedRemote, shown } from "./address.ts";
import type { ChooseBranch } from "./identity.ts";
import { branchOf, inFolder, isCommitName, isUnchanged, keyOf, type Link, readLink } from "./link.ts";
import { changesSince, readLocal } from "./local.ts";
import { saveLink, withSyncLock } from "./lock.ts";
import { followRelinks } from "./relink.ts";
import { listProjects, type Remote, refuseOldGit } from "./remote.ts";
import { leftOf, type Synced } from "./report.ts";

export interface SyncOptions {
  /** A git remote. It is remembered, so it need be given only once. */
  remote?: string;
  /** What to call the project on the remote, in place of what its repository says. */
  name?: string;
  /** Whether the hooks sync when a session starts and ends. */
  auto?: boolean;
  /** Say what would travel, and change nothing on either side. */
  dryRun?: boolean;
  /** Nobody is waiting, so ask for no password and give up soon. */
  background?: boolean;
  /** Let git ask on the terminal for an HTTP user name and password, if it has none. */
  prompt?: boolean;
  /** Asked at the first sync, if the remote has notes of a project with the same first commit. Without it, none is joined. */
  chooseBranch?: ChooseBranch;
}

/** Finds the project's memory folder, which can change between two syncs. */
interface Folders {
  /** Throws if the folder may not be synced, for example because it also has another project's notes. */
  open(): Promise<NoteFolder>;
  /** Lists the notes in a former folder that the user has separated from this project's. */
  othersNotesIn(dir: string): Promise<string[]>;
}

const ROUNDS = 12;
const NO_PROMPTS = { GIT_ASKPASS: "", SSH_ASKPASS_REQUIRE: "never", GCM_INTERACTIVE: "never" };

export const remoteAt = (
  { dataDir, env }: Workspace,
  address: string,
  gitDir: string,
  { background, prompt = false }: SyncOptions,
): Remote => ({
  address,
  gitDir,
  cwd: dataDir,
  env: background ? { ...env, ...NO_PROMPTS } : env,
  prompt: prompt && !background,
  timeoutMs: background ? 20_000 : 120_000,
});

const notSetUp = (): CarryoverError =>
  new CarryoverError("not-found", "This project is not synced, and nothing was sent.", {
    hint: "Make an empty, private git repository, and run `carryover sync REMOTE` with its address.",
  });

/** The project's link with what `options` change. Marks hold for one branch only. */
async function linkFor(workspace: Workspace, known: Link | undefined, options: SyncOptions): Promise<Link> {
  const { root, cwd, home, autoMemory } = workspace;
  let { remote, names = [], auto = false } = known ?? {};
  if (options.remote !== undefined || options.name !== undefined) {
    const { givenName, namesOf, refuseOwnRepository } = await import("./identity.ts");
    if (options.remote !== undefined) {
      remote = checkedRemote(options.remote, cwd, home);
      refuseOwnRepository(workspace, remote);
    }
    names = options.name !== undefined ? [await givenName(options.name)] : (known?.names ?? namesOf(workspace));
  }
  if (remote === undefined) throw notSetUp();
  if (names.length === 0) {
    refuseOldGit(workspace);
    throw new CarryoverError("bad-input", "This project has no origin and no first commit to be known by.", {
      hint: "Add --name NAME, with the same name on each machine.",
    });
  }
  const isSameBranch = known && known.names[0] === names[0];
  const marks = isSameBranch ? known : { dir: autoMemory.dir, sent: [], erased: [], relinkedFrom: known?.relinkedFrom };
  const named = options.name !== undefined && { names, isNamed: true };
  return { ...marks, root, remote, names, auto: options.auto ?? auto, ...named };
}

/** Whether the link's name may be that of another project with the same first commit. */
function isNameInDoubt(link: Link, known: Link | undefined, projects: Map<string, string>): boolean {
  const { root, remote, names, isNamed, base, pushing } = link;
  if (isNamed || !names.some(isCommitName)) return false;
  if (!base && !pushing) return true;
  const isNewRemote = known && canonical(known.remote, root) !== canonical(remote, root);
  const tip = projects.get(names[0] ?? "");
  return isNewRemote === true && tip !== undefined && tip !== base?.commit;
}

/** Points the state at the folder `dir`. Another project's notes that were sent from a shared folder are then deleted. */
async function followFolder(folders: Folders, given: Link, dir: string): Promise<Link> {
  const link = inFolder(given, dir);
  const { formerDir, base, erased } = link;
  if (!formerDir || !base) return link;
  const others = await folders.othersNotesIn(formerDir);
  const sent = others.filter((file) => isUnchanged(base, formerDir, file, readText(file) ?? ""));
  return { ...link, erased: [...erased, ...sent.map((file) => keyOf(formerDir, file))] };
}

async function converge(workspace: Workspace, folders: Folders, first: Link, scratch: string, options: SyncOptions) {
  const { root, auto, remote: address } = first;
  const known = readLink(workspace, root);
  const lists = { received: [], sent: [], conflicts: [], held: [], exposed: [], refused: [], changes: [] };
  const report: Synced = { project: root, remote: shown(address), branch: "", auto, ...lists };
  for (let round = 1, link = first; round <= ROUNDS; round++) {
    const notebook = await folders.open();
    const { dir } = notebook;
    link = await followFolder(folders, link, dir);
    // A git that outlived a killed sync may still be writing to the last one.
    const remote = remoteAt(workspace, address, path.join(scratch, `${process.pid}-${round}`), options);
    const projects = listProjects(remote);
    if (round === 1 && isNameInDoubt(link, known, projects)) {
      const { chooseBranch } = await import("./identity.ts");
      const { name, related } = await chooseBranch(remote, projects, link, options.chooseBranch);
      link = { ...link, names: [name], isNamed: true, base: undefined, pushing: undefined };
      if (related) report.related = related;
    }
    const [name = ""] = link.names;
    const listed = projects.get(name);
    report.branch = branchOf(name);
    const isChecked = link.secretFreeBy === SECRET_RULES_VERSION && !link.formerDir;
    if (isChecked && listed && listed === link.base?.commit && !link.base.partial) {
      const { unsent, held } = await changesSince(dir, readLocal(dir), link);
      if (unsent === 0) return { link, report: { ...report, held: await leftOf(dir, held) } };
    }
    try {
      const { exchange } = await import("./exchange.ts");
      const place = { data: workspace, notebook, openFolder: folders.open };
      const done = await exchange({ ...place, remote, name, listed, dryRun: options.dryRun }, link, report);
      if (done) return { link: done, report };
    } catch (error) {
      if (codeOf(error) !== "conflict" || round === ROUNDS) throw error;
    }
    await new Promise((resume) => setTimeout(resume, 50 * round * Math.random()));
    const saved = readLink(workspace, root);
    if (saved?.remote === address && saved.names[0] === name) link = saved;
  }
  throw new CarryoverError("conflict", `${shown(address)} keeps changing, so this machine's notes were not sent.`, {
    hint: "Nothing is lost. Run `carryover sync` again.",
  });
}

/** A folder that may not be synced is recorded like any other failure. */
export async function sync(workspace: Workspace, folders: Folders, options: SyncOptions): Promise<Synced> {
  const { root, env } = workspace;
  if (options.remote !== undefined || options.name !== undefined) requirePerson(env, "sync REMOTE");
  if (options.auto) requirePerson(env, "sync --auto");
  if (!options.dryRun) {
    // An empty plan finishes an undo that was killed, whose removal of the relinked notes must not be sent.
    if (readLink(workspace, root)?.relinkedFrom) await applyPlan(workspace, []);
    await followRelinks(workspace);
  }
  if (!readLink(workspace, root)) {
    if (options.remote === undefined) throw notSetUp();
    await folders.open();
  }
  return withSyncLock(workspace, async (scratch) => {
    const save = async (link: Link) => options.dryRun || saveLink(workspace, root, link);
    const known = readLink(workspace, root);
    const chosen = await linkFor(workspace, known, options);
    // What has worked is given up only for something else that works, so a slip of the hand costs nothing.
    const proven = known?.lastSuccess && known.remote !== chosen.remote ? known : undefined;
    if (!proven && JSON.stringify(chosen) !== JSON.stringify(known)) await save(chosen);
    try {
      const began = Date.now();
      const { link, report } = await converge(workspace, folders, chosen, scratch, options);
      const cleanAtMs = report.held.length === 0 ? began : undefined;
      await save({ ...link, lastSuccess: new Date().toISOString(), cleanAtMs, failure: undefined });
      return report;
    } catch (error) {
      if (proven) {
        await save(proven);
        const hint = `Nothing is lost, and this project still syncs with ${shown(proven.remote)}.`;
        throw error instanceof CarryoverError ? new CarryoverError(error.code, error.message, { hint }) : error;
      }
      const failure = { at: new Date().toISOString(), message: await maskSecrets(causeOf(error)) };
      // If this cannot be saved either, the first cause is still the one to tell.
      await save({ ...(readLink(workspace, root) ?? chosen), failure }).catch(() => undefined);
      throw error;
    }
  });
}
