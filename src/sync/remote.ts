// Talks to a remote, with the user's credentials and none of their other git habits.
import { CarryoverError, causeOf } from "../system/errors.ts";
import { runGit } from "../system/git.ts";
import { clip } from "../system/words.ts";
import type { Env } from "../workspace/places.ts";
import { shown, withoutCredentials } from "./address.ts";
import { branchOf } from "./link.ts";

export interface Remote {
  address: string;
  /** Where the repository that is made for one sync lies, or would. It keeps git from finding any other. */
  gitDir: string;
  /** A folder that exists. */
  cwd: string;
  env: Env;
  timeoutMs: number;
}

const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.ignoreCase=false",
  "core.precomposeUnicode=false",
  "core.fsync=none",
  "protocol.ext.allow=never",
  "gc.auto=0",
  "maintenance.auto=false",
  "fetch.fsckObjects=false",
  "fetch.unpackLimit=1",
  "fastimport.unpackLimit=1",
  "push.gpgSign=false",
  "push.pushOption=",
].flatMap((setting) => ["-c", setting]);

const DOING: Record<string, string> = { "ls-remote": "reach", fetch: "fetch from", push: "push to" };

export const noGit = (): CarryoverError =>
  new CarryoverError("external", "Sync needs git, which was not found.", { hint: "Install git." });

/** Returns what git printed, and throws what it complained of. */
export function git({ address, gitDir, ...place }: Remote, args: string[], input?: string): string {
  const failure = (cause: string): CarryoverError =>
    new CarryoverError("external", `Cannot ${DOING[args[0] ?? ""] ?? "sync with"} ${shown(address)}: ${cause}.`, {
      hint: "Nothing is lost. Run `carryover sync` again once that is mended.",
    });
  let run: ReturnType<typeof runGit>;
  try {
    run = runGit([`--git-dir=${gitDir}`, ...SETTINGS, ...args], { ...place, input });
  } catch (error) {
    const cause = causeOf((error as Error).cause);
    throw failure(cause.includes("ETIMEDOUT") ? `no answer in ${place.timeoutMs / 1000} seconds` : cause);
  }
  if (!run) throw noGit();
  if (run.ok) return run.stdout;
  const [said = ""] = withoutCredentials(run.stderr, address).split(
    /^fatal: Could not read from|^error: failed to push/m,
  );
  const lines = said.split("\n").filter((line) => line.trim() && !/^(hint:|To )/.test(line));
  const words = lines.map((line) => line.replace(/^(fatal|error): |^ ! | \w{40,} -> \S+/g, "").replace(/[.\s]+$/, ""));
  throw failure(clip(words.join("; "), 400) || "git gave no reason");
}

export const refOf = (name?: string): string => `refs/heads/${branchOf(name)}`;

/** The newest commit of each project on the remote, by name. */
export function listProjects(remote: Remote): Map<string, string> {
  const rows = git(remote, ["ls-remote", "--heads", "--", remote.address]).split("\n");
  const ours = rows.map((row) => row.split(`\t${refOf()}`)).filter(([commit = ""]) => /^[\da-f]+$/.test(commit));
  return new Map(ours.map(([commit = "", name = ""]) => [name, commit]));
}
