// Asks git whether a missing path ever existed.
import path from "node:path";
import { memoize, type ProjectMemory } from "../../project-memory.ts";
import { askGit } from "./ask-git.ts";

/** A shorter history often starts with an import, before which anything may have existed. */
const MIN_COMMITS = 10;
const TIMEOUT_MS = 5000;
const LIST_NAMES = ["--name-only", "--no-renames", "--diff-filter=D", "-z"];

/** Returns every deleted path, each after a slash. Returns undefined if the history is short, shallow or unreadable. */
const readDeletedPaths = memoize(({ workspace }: ProjectMemory): string | undefined => {
  const git = (...args: string[]): string | undefined => askGit(workspace, args, TIMEOUT_MS);
  if (git("rev-parse", "--is-shallow-repository")?.trim() !== "false") return undefined;
  if (Number(git("rev-list", "--count", `--max-count=${MIN_COMMITS}`, "HEAD")) !== MIN_COMMITS) return undefined;
  const committed = git("log", "--format=", "--no-show-signature", ...LIST_NAMES);
  const staged = git("diff-index", "--cached", ...LIST_NAMES, "HEAD");
  const unstaged = git("ls-files", "--deleted", "-z");
  return committed === undefined ? undefined : `\0${committed}\0${staged}\0${unstaged}`.replaceAll("\0", "\0/");
});

/** Whether git's history shows that the project never had the path. */
export function hasNeverExisted(memory: ProjectMemory, name: string): boolean {
  return readDeletedPaths(memory)?.includes(path.posix.join("/", name).replace(/\.js$/, ".")) === false;
}
