import path from "node:path";
import type { SkippedFile } from "../../../instructions/types.ts";
import { isInside } from "../../../system/paths.ts";
import type { ProjectMemory } from "../../project-memory.ts";
import { readFileTree } from "../checkout/file-tree.ts";

/** What dotfiles repositories call the folder that they install as `~/.claude`. */
const CONFIG_COPY = /^(?:(?:private_)?dot[_-])?claude(?:[_-]code)?$/i;

/**
 * Whether an `@~/…` import is in a nested file that is meant to be installed elsewhere. The signs are the name of its
 * folder, or that the repository has the imported file too, in a folder that is named as in the import.
 */
export function isImportOfDotfile(memory: ProjectMemory, { path: target, importedBy }: SkippedFile): boolean {
  const { home, checkout } = memory.workspace;
  const importer = memory.documentsByPath.get(importedBy?.path ?? "");
  const isNested = importer?.file?.when === "touch" && importer.file.folder !== memory.workspace.cwd;
  if (!importer || !isNested || !isInside(home, target) || isInside(checkout, target)) return false;
  if (!importer.lines.some(({ line, text }) => line === importedBy?.line && text.includes("@~/"))) return false;
  const folders = path.relative(checkout, path.dirname(importer.path)).split(path.sep);
  const copies = readFileTree(memory).byName.get(path.basename(target)) ?? [];
  const ending = `/${path.basename(path.dirname(target))}/${path.basename(target)}`;
  return folders.some((name) => CONFIG_COPY.test(name)) || copies.some((name) => `/${name}`.endsWith(ending));
}
