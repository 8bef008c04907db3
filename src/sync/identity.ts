// What a project is called on a remote. The name follows from its repository, so that it is the same on each machine.
import path from "node:path";
import { fingerprint } from "../changes/fingerprint.ts";
import { isNoteFile, slugOf } from "../notes/names.ts";
import { findSecrets, maskSecrets } from "../secrets/index.ts";
import { CarryoverError } from "../system/errors.ts";
import { runGit } from "../system/git.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { canonical, folderOf, shown } from "./address.ts";
import { isCommitName, type Link } from "./link.ts";
import { noGit, type Remote } from "./remote.ts";
import { labelOf } from "./report.ts";
import { createRepository, fetchBranch } from "./repository.ts";
import { readTree } from "./tree.ts";

/** A branch of a project with the same first commit. */
export interface RelatedBranch {
  /** What to give as `name` to join it. */
  name: string;
  notes: string[];
}

/** Returns the name of the branch to join, or undefined to keep this project's notes apart. */
export type ChooseBranch = (related: RelatedBranch[]) => Promise<string | undefined>;

function ask({ inGit, root, env }: Workspace, ...args: string[]): string {
  if (!inGit) return "";
  const run = runGit(args, { cwd: root, env });
  if (!run) throw noGit();
  return run.ok ? run.stdout.trim() : "";
}

const nameFor = (label: string, identity: string): string => `${slugOf(label) || "project"}-${fingerprint(identity)}`;

/** By its origin, and by its first commit, which other projects may share. */
export function namesOf(workspace: Workspace): string[] {
  const url = ask(workspace, "remote", "get-url", "origin");
  const origin = url && canonical(url, workspace.root);
  const isWhole = ask(workspace, "rev-parse", "--is-shallow-repository") === "false";
  const first = isWhole && ask(workspace, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--");
  return [origin && nameFor(path.basename(origin), origin), first ? `commit-${first.slice(0, 16)}` : ""].filter(
    Boolean,
  );
}

export async function givenName(given: string): Promise<string> {
  // The name of an existing branch may end in a fingerprint, which looks random.
  if ((await findSecrets(given.replace(/^([a-z-]+)-[a-z\d]{10}$/, "$1"))).length > 0) {
    throw new CarryoverError("secret", "The name looks like a secret, and would become the name of a branch.", {
      hint: "Give a word or two.",
    });
  }
  const name = given.trim().normalize().toLowerCase();
  if (!name) throw new CarryoverError("bad-input", "The name is empty.", { hint: "Give a word or two." });
  return /^[a-z\d][\w-]{0,99}$/.test(name) ? name : nameFor(name, name);
}

/** Others read the project's own repository, and notes are one person's. */
export function refuseOwnRepository(workspace: Workspace, remote: string): void {
  const { root, checkout } = workspace;
  const urls = ask(workspace, "remote", "--verbose").match(/(?<=^\S+\t).*(?= \((fetch|push)\))/gm) ?? [];
  const own = [...urls, ...(folderOf(remote) ? [root, checkout] : [])].map((address) => canonical(address, root));
  if (!own.includes(canonical(remote, root))) return;
  throw new CarryoverError("bad-input", `${shown(remote)} is this project's own repository.`, {
    hint: "Make an empty, private repository for your notes, and name that.",
  });
}

/**
 * Chooses the branch at the first sync. Projects made from one template share their first commit, so a branch that
 * matches only by that commit is joined only if the user says so. `related` lists such branches if nobody was asked.
 */
export async function chooseBranch(
  remote: Remote,
  projects: Map<string, string>,
  { dir, names }: Link,
  choose: ChooseBranch | undefined,
): Promise<{ name: string; related?: string[] }> {
  const [byOrigin, byCommit] = [names.find((name) => !isCommitName(name)), names.find(isCommitName)];
  if (byOrigin && projects.has(byOrigin)) return { name: byOrigin };
  // The random ending keeps two projects apart even if both start syncing at the same moment.
  const own = byOrigin ?? `${byCommit}-${fingerprint(String(Math.random())).slice(-6)}`;
  const related = [...projects].filter(([name]) => `${name}-`.startsWith(`${byCommit}-`));
  if (related.length === 0) return { name: own };
  if (!choose) return { name: own, related: related.map(([name]) => name) };
  const branches: RelatedBranch[] = [];
  for (const [name, tip] of related) {
    createRepository(remote, tip);
    const files = [...readTree(remote, fetchBranch(remote, name, tip, []).tip, dir).texts.keys()];
    const notes = files.filter((file) => isNoteFile(dir, file)).map((file) => maskSecrets(labelOf(dir, file)));
    branches.push({ name, notes: await Promise.all(notes) });
  }
  const chosen = await choose(branches);
  return { name: branches.find(({ name }) => name === chosen)?.name ?? own };
}
