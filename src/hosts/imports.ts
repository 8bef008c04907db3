// Follows the `@path` imports in the instruction files of Gemini CLI, Qwen Code and Copilot CLI. Unlike in Claude Code,
// `~` is not expanded, and nothing outside the importing file's project is loaded.
import path from "node:path";
import { isFile, readTextOrEmpty } from "../system/files.ts";
import { isInside, realPath } from "../system/paths.ts";

/** Gemini CLI's syntax, in which punctuation belongs to the path, and a mention in a comment counts. */
// recheck-ignore: The search for closing backticks fails at most once for each of the 20 lengths.
const CODE_OR_IMPORT = /(`{1,20})[\s\S]*?\1|(?<![^ \t\r\n])@([./a-z][^ \t\r\n]*)/gi;

/** Returns `file` and all that it imports from inside `root`. The second group of `syntax` matches an import's path. */
export function withImports(file: string, root: string, maxDepth = 5, syntax = CODE_OR_IMPORT): string[] {
  if (!isFile(file)) return [];
  // An import is relative to the folder in which the file was found, even if the file is a symlink.
  const identify = (found: string): string => path.join(realPath(path.dirname(found)), path.basename(found));
  const files = new Map([[identify(file), { found: file, depth: 0 }]]);
  const realRoot = realPath(root);
  for (const { found, depth } of files.values()) {
    if (depth >= maxDepth) break;
    for (const [, , target] of readTextOrEmpty(found).matchAll(syntax)) {
      const imported = target && path.resolve(path.dirname(found), target);
      if (imported && !files.has(identify(imported)) && isInside(realRoot, realPath(imported)))
        files.set(identify(imported), { found: imported, depth: depth + 1 });
    }
  }
  return Array.from(files.values(), ({ found }) => found);
}
