// Finds files that are meant as instructions but never load because of their names.

import path from "node:path";
import { listFolderOrEmpty } from "../system/files.ts";
import { isInside } from "../system/paths.ts";
import { isSamePath } from "../system/spelling.ts";
import { type LoadPass, recordSkipped } from "./load-pass.ts";
import { foldersFromRoot } from "./locations.ts";

const LIKE_CLAUDE = /^\.?claude([._-]local)?(\.(md|markdown|txt))+([._-]local)?$/i;

/** Returns the path that a misnamed file should have, or undefined if its name is right or unrelated. */
export function suggestCorrectPath(file: string, configDir: string): string | undefined {
  const [dir, name] = [path.dirname(file), path.basename(file)];
  const isAgents = /^agents\.md$/i.test(name);
  if (!isAgents && !LIKE_CLAUDE.test(name)) return undefined;
  let correct = path.join(dir, isAgents ? "AGENTS.md" : "CLAUDE.md");
  if (dir === configDir) correct = path.join(dir, "CLAUDE.md");
  else if (/local/i.test(name))
    correct = path.join(path.basename(dir) === ".claude" ? path.dirname(dir) : dir, "CLAUDE.local.md");
  return isSamePath(correct, file) ? undefined : correct;
}

/** Checks the user's folder, and each folder from the top of the checkout down to the working folder. */
export function reportMisnamedFiles(pass: LoadPass): void {
  const { configDir, checkout } = pass.workspace;
  const folders = foldersFromRoot(pass.workspace).filter((folder) => isInside(checkout, folder));
  for (const dir of new Set([configDir, ...folders.flatMap((folder) => [folder, path.join(folder, ".claude")])])) {
    for (const { name } of listFolderOrEmpty(dir).filter((one) => /claude|agents/i.test(one.name))) {
      const file = path.join(dir, name);
      const correct = suggestCorrectPath(file, configDir);
      const scope = dir === configDir ? "user" : "project";
      if (correct) recordSkipped(pass, { path: file, folder: dir, scope }, "wrong-name", correct);
    }
  }
}
