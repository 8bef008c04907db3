// Finds this machine's instruction files for a global sync, and decides which of them must be left alone.

import path from "node:path";
import { resolveWriteTarget } from "../changes/write-target.ts";
import { listRuleFiles } from "../hosts/rule-files.ts";
import { resolveImports } from "../instructions/imports.ts";
import { entryExists } from "../instructions/read-file.ts";
import { parseLoadedText } from "../markdown/loaded-text.ts";
import { indexPath } from "../notes/names.ts";
import { tryOrUndefined } from "../system/errors.ts";
import { listFolder, lstatIfExists } from "../system/files.ts";
import { ancestors, isInside, realPath, relativePosix } from "../system/paths.ts";
import { normaliseCase } from "../system/spelling.ts";
import { globalMemoryDir } from "../workspace/auto-memory.ts";
import type { Workspace } from "../workspace/workspace.ts";
import {
  isClaudeCodeName,
  loadsWithoutImport,
  NOT_INSTRUCTIONS,
  RULES_FOLDER,
  USER_FILE,
  whyNotInstruction,
} from "./instruction-names.ts";
import { IS_LINK, NOT_REGULAR_FILE } from "./syncable.ts";

export const CASE_CLASH = "its name differs from another file's only in case";

const lstat = (file: string) => tryOrUndefined(() => lstatIfExists(file));

/** Lists the real paths in the config folder that have another use on this machine, through a setting or a link. */
export function listReservedPaths({ configDir, dataDir, autoMemory }: Workspace): string[] {
  const links = listFolder(configDir).filter((entry) => entry.isSymbolicLink() && isClaudeCodeName(entry.name));
  return [dataDir, autoMemory.dir, ...links.map(({ name }) => path.join(configDir, name))]
    .map((place) => resolveWriteTarget(place))
    .filter((place) => !isInside(place, realPath(configDir)))
    .map(normaliseCase);
}

/** Explains why this machine's `file` must be left alone, whether or not it exists. */
export function whyBlocked(configDir: string, reserved: string[], file: string): string | undefined {
  const name = relativePosix(configDir, file);
  const folders = ancestors(path.dirname(file)).filter((dir) => dir !== configDir && isInside(configDir, dir));
  for (const folder of folders) {
    if (lstat(folder)?.isDirectory() === false) return `${relativePosix(configDir, folder)} is a link or a file`;
  }
  const stats = lstat(file);
  // Some dotfile managers use hard links, which a write would break.
  if (stats?.isSymbolicLink() || (stats?.isFile() && stats.nlink > 1)) return IS_LINK;
  const reason = whyNotInstruction(name, stats?.size);
  if (reason) return reason;
  const real = path.join(realPath(configDir), name);
  // A rule may be named `MEMORY.md`, and some disks also find `memory.md` under that name.
  const isInMemoryFolder = !loadsWithoutImport(name) && folders.some((folder) => entryExists(indexPath(folder)));
  if (isInMemoryFolder || reserved.some((place) => isInside(place, normaliseCase(real)))) return NOT_INSTRUCTIONS;
  if (stats && !stats.isFile()) return NOT_REGULAR_FILE;
  return realPath(file).normalize() === real.normalize() ? undefined : CASE_CLASH;
}

/** Lists `CLAUDE.md` and the rules, with the links in place of folders of rules, so that those can be reported. */
export function listStartingFiles(configDir: string): string[] {
  const linksIn = (dir: string): string[] =>
    listFolder(dir).flatMap((entry) => {
      const file = path.join(dir, entry.name);
      return entry.isDirectory() ? linksIn(file) : entry.isSymbolicLink() ? file : [];
    });
  const rules = path.join(configDir, RULES_FOLDER);
  const found = lstat(rules)?.isDirectory() ? [...listRuleFiles(rules, ".md", false), ...linksIn(rules)] : [rules];
  return [path.join(configDir, USER_FILE), ...found].filter(entryExists);
}

/** Lists the files that `text` imports, which need not exist yet. The global notes are left out. */
export async function listImports(workspace: Workspace, file: string, text: string): Promise<string[]> {
  const { configDir, home } = workspace;
  const realConfig = realPath(configDir);
  const imports = await resolveImports(await parseLoadedText(text), path.dirname(realPath(file)), home);
  return imports
    .filter(({ state }) => state !== "in-code")
    .map((one) =>
      isInside(realConfig, one.path) ? path.join(configDir, path.relative(realConfig, one.path)) : one.path,
    )
    .filter((target) => !isInside(globalMemoryDir(workspace), target));
}
