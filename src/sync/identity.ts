// What a project is called on a remote. The name follows from its repository, so that it is the same on each machine.
import path from "node:path";
import { fingerprint } from "../changes/fingerprint.ts";
import { slugOf } from "../notes/names.ts";
import { findSecrets } from "../secrets/index.ts";
import { CarryoverError } from "../system/errors.ts";
import { runGit } from "../system/git.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { canonical, folderOf, shown } from "./address.ts";
import { noGit } from "./remote.ts";

function ask({ inGit, root, env }: Workspace, ...args: string[]): string {
  if (!inGit) return "";
  const run = runGit(args, { cwd: root, env });
  if (!run) throw noGit();
  return run.ok ? run.stdout.trim() : "";
}

function originOf(workspace: Workspace): string {
  const origin = ask(workspace, "remote", "get-url", "origin");
  return origin && canonical(origin, workspace.root);
}

const nameFor = (label: string, identity: string): string => `${slugOf(label) || "project"}-${fingerprint(identity)}`;

/** By its origin, and by its first commit, which other projects may share. */
export function namesOf(workspace: Workspace): string[] {
  const origin = originOf(workspace);
  const isWhole = ask(workspace, "rev-parse", "--is-shallow-repository") === "false";
  const first = isWhole && ask(workspace, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--");
  return [origin && nameFor(path.basename(origin), origin), first && `commit-${first.slice(0, 16)}`].flatMap(
    (name) => name || [],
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
