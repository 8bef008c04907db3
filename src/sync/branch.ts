// Chooses a project's branch at its first contact with a remote. Projects made from one template share their first
// commit, so a branch that matches only by that commit is joined only if the user says so.
import { fingerprint } from "../changes/fingerprint.ts";
import { isNoteFile } from "../notes/names.ts";
import { maskSecrets } from "../secrets/index.ts";
import { isCommitName, type Link } from "./link.ts";
import type { Remote } from "./remote.ts";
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

async function describeBranch(remote: Remote, dir: string, name: string, tip: string): Promise<RelatedBranch> {
  createRepository(remote, tip);
  const files = [...readTree(remote, fetchBranch(remote, name, tip, []).tip, dir).texts.keys()];
  const notes = files.filter((file) => isNoteFile(dir, file)).map((file) => maskSecrets(labelOf(dir, file)));
  return { name, notes: await Promise.all(notes) };
}

/** `related` names the branches that might be this project's, and that nobody was asked about. */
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
  for (const [name, tip] of related) branches.push(await describeBranch(remote, dir, name, tip));
  const chosen = await choose(branches);
  return { name: branches.find(({ name }) => name === chosen)?.name ?? own };
}
