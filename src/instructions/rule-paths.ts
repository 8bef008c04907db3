// Turns the paths that a person gives for a rule into patterns that Claude Code can match.
import fs from "node:fs";
import path from "node:path";
import { CarryoverError } from "../system/errors.ts";
import { listUnsorted } from "../system/files.ts";
import { isInside, realPath, relativePosix, resolveFrom, withSlashes } from "../system/paths.ts";
import { createPatternMatcher, parsePatterns } from "./patterns.ts";

interface Origin {
  /** The folder that contains `.claude`. Patterns are matched from there. */
  folder: string;
  cwd: string;
  home: string;
}

/** Matches a character class in an extension, or with a range. Other brackets are usually in a name like `[id]`. */
const CHARACTER_CLASS = /(?<=\.\w{0,8})\[(\w)\w{0,20}\]|\[(\w)-\w[\w-]{0,20}\]/g;
const ORDINARY_PATH = /^[\p{L}\p{M}\p{N}_.@+/-]+$/u;

function badPatternError(given: string, problem: string, hint: string): CarryoverError {
  return new CarryoverError("bad-input", `The pattern ${given} ${problem}, so the rule would not load.`, {
    hint,
    plain: { hint: hint.replace("Give each its own --paths", "Separate them with commas") },
  });
}

/** Rewrites a pattern that is absolute, or relative to the working or home folder, to be relative to `folder`. */
function rebasePattern(pattern: string, { folder, cwd, home }: Origin): string {
  const [first = "", second = ""] = pattern.split("/");
  const has = (dir: string, name: string): boolean => name !== "" && fs.existsSync(path.join(dir, name));
  const isFromCwd = /^(\.\.?|~)$/.test(first) || (!has(folder, first) && has(cwd, first));
  if (!isFromCwd && !path.isAbsolute(pattern)) return path.posix.normalize(pattern);
  const absolute = realPath(resolveFrom(cwd, pattern, home));
  if (isInside(folder, absolute)) {
    const relative = relativePosix(folder, absolute);
    return relative.includes("/") ? relative : `/${relative || "**"}`;
  }
  // As in .gitignore, a leading slash anchors a pattern at the folder.
  if (first === "" && (has(folder, second) || /[*?{]/.test(second))) return pattern;
  throw badPatternError(pattern, `is outside ${folder}`, 'Give a path inside it, such as "src/api/**".');
}

function* walkFiles(top: string): Generator<string> {
  const queue = [""];
  for (const dir of queue) {
    for (const entry of listUnsorted(path.join(top, dir))) {
      if (!entry.isDirectory()) yield dir + entry.name;
      else if (entry.name !== ".git") queue.push(`${dir}${entry.name}/`);
    }
  }
}

/** A pattern with unusual characters must match an existing file. Any other may be for files that do not exist yet. */
async function canMatch(pattern: string, folder: string): Promise<boolean> {
  const matches = await createPatternMatcher([pattern]);
  const example = pattern
    .replace(CHARACTER_CLASS, "$1$2")
    .replace(/\{([^,{}]*)(?:,[^{}]*)?\}/g, "$1")
    .replace(/\*+|\?|(?<=\/)$/g, "_")
    .replace(/^\//, "");
  if (ORDINARY_PATH.test(example) && matches(example)) return true;
  for (const name of walkFiles(folder)) if (matches(name)) return true;
  return false;
}

/** Returns the patterns, corrected where their meaning is certain. Throws if one cannot match. */
export async function toRulePatterns(paths: unknown, origin: Origin): Promise<string[]> {
  const patterns: string[] = [];
  for (const given of parsePatterns(paths) ?? []) {
    const negation = given.startsWith("!") ? "!" : "";
    const pattern = rebasePattern(withSlashes(given.slice(negation.length)), origin);
    if (!negation && !(await canMatch(pattern, origin.folder))) {
      const hint = String.raw`Patterns work as in .gitignore. Give each its own --paths, put / between folders, and write a literal bracket as \[ or \].`;
      throw badPatternError(given, "matches no file", hint);
    }
    patterns.push(negation + pattern);
  }
  if (patterns.some((pattern) => !pattern.startsWith("!"))) return patterns;
  throw new CarryoverError("bad-input", "A rule needs the paths that it is about.", {
    hint: 'Add --paths, such as "src/api/**".',
    plain: { hint: 'Type a pattern, such as "src/api/**".' },
  });
}
