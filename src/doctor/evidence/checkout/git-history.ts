// Reads from git which definitions were removed, and how files have changed. Each question costs one run of git.
import { addTo } from "../../../system/collections.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import { isFlag } from "../mentions/symbols.ts";
import { askGit } from "./ask-git.ts";
import { forEachName, isCodeFile } from "./search-code.ts";

/** What one commit did to a file. */
export interface CommittedChange {
  /** When it was committed, in milliseconds. */
  time: number;
  added: number;
  deleted: number;
}

const MAX_COMMITS_SEARCHED = 1000;
const MAX_PATH_ARGUMENTS = 100;
const MAX_LINE_CHARS = 400;
const TIMEOUT_MS = 10_000;

/** A repository's configuration can make `git log` run programs and fetch objects, or change its format. It does none of that. */
function readLog(workspace: Workspace, args: string[]): { id: string; time: number; text: string }[] | undefined {
  const plain = "--no-ext-diff --no-textconv --no-show-signature --no-color --no-merges --ignore-submodules";
  const command = ["-c", "core.quotePath=false", "-c", "log.follow=false", "log", ...plain.split(" ")];
  // The first commit of a shallow clone seems to add every file.
  const log = askGit(workspace, [...command, "--min-parents=1", "--format=%x00%h %ct", ...args], TIMEOUT_MS);
  return log?.split(/^\0/m).flatMap((text) => {
    const [, id, seconds] = /^(\w+) (\d+)/.exec(text) ?? [];
    return id ? { id, time: Number(seconds) * 1000, text } : [];
  });
}

const DECLARES =
  /\b(?:function\*?|defp?|fn|func|fun|class|interface|enum|struct|trait|record|object|protocol|define|type|const|let|var|val|static|readonly|func \([^()]*\)) $/;
const MODIFIERS = /^\s*(?:public|private|protected|internal|static|async)\b[^=(.]*$/;
const READS_ENVIRONMENT = /\b(?:env|environ|environ\.get|getenv|env::var|LookupEnv)[.[("']{1,2}$/i;
const DECLARES_FLAG = /(?:option|add_argument|flag|includes|case|==)[ ("']{1,3}(?:-\w[ ,"'|]{1,4})?$/i;

/** A line that only uses a name proves nothing, because the name may be a dependency's. */
function defines(line: string, name: string): boolean {
  const at = line.indexOf(name);
  const [before, after] = [line.slice(0, at), line.slice(at + name.length)];
  if (/^\s*(?:import|from|use|using)\b|\b(?:require|import)\(|^\s*(?:\/\/|\*|# )/.test(line)) return false;
  if (isFlag(name)) return DECLARES_FLAG.test(before) || (/^[\s\w|-]*$/.test(before) && /^(?:=\*)?\)/.test(after));
  if (DECLARES.test(before) || READS_ENVIRONMENT.test(before)) return true;
  if (MODIFIERS.test(before)) return /^\s?[(={;]/.test(after) && !/\b(?:extends|implements|throws)\b|:/.test(before);
  const isMethod = before.trim() === "" && /^\([^()]*\)(?::[^={]{1,80})? ?\{$/.test(after.trimEnd());
  return isMethod || (before === "" && /^ = /.test(after));
}

/** Returns the id of the last commit that removed a definition of each name, as far as git can tell. */
export function findRemovals(workspace: Workspace, names: Set<string>): Map<string, string> {
  const removals = new Map<string, string>();
  if (names.size === 0) return removals;
  const skipped = "*.md *.json *.jsonl *.lock *-lock.yaml *.svg *.csv *.map *.min.js *node_modules/* *vendor/*";
  const paths = skipped.split(" ").map((pattern) => `:!${pattern}`);
  const patches = "--patch --unified=0 --no-prefix --diff-filter=DMR --find-renames=100%".split(" ");
  const commits = readLog(workspace, [...patches, `--max-count=${MAX_COMMITS_SEARCHED}`, "--", ...paths]);
  for (const { text, id } of commits ?? []) {
    for (const patch of text.split("\ndiff --git ").slice(1)) {
      if (!isCodeFile(patch.slice(0, patch.indexOf("\n")))) continue;
      for (const removed of patch.match(/^-.*/gm) ?? []) {
        const line = removed.slice(1, MAX_LINE_CHARS);
        forEachName(line, names, (name) => !removals.has(name) && defines(line, name) && removals.set(name, id));
      }
    }
  }
  return removals;
}

/** Returns the edits to each of `files` since a time, the latest first, or undefined if git cannot tell. */
export function readEdits(
  workspace: Workspace,
  files: Set<string>,
  since: number,
): Map<string, CommittedChange[]> | undefined {
  const edits = new Map<string, CommittedChange[]>();
  if (files.size === 0) return edits;
  // Git compares each changed file with each path that it is given, so a long list is slower than none.
  const paths = files.size > MAX_PATH_ARGUMENTS ? [] : [...files].map((file) => `:(literal)${file}`);
  const from = `--max-age=${Math.max(0, Math.floor(since / 1000))}`;
  const commits = readLog(workspace, ["--numstat", "--no-renames", from, "--", ...paths]);
  for (const { text, time } of commits ?? []) {
    for (const [, added, deleted, file = ""] of text.matchAll(/^(\d+|-)\t(\d+|-)\t(.+)/gm))
      if (files.has(file)) addTo(edits, file, { time, added: Number(added) || 0, deleted: Number(deleted) || 0 });
  }
  return commits && edits;
}
