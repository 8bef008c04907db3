import path from "node:path";
import { resolveImports } from "../../instructions/imports.ts";
import { parseLoadedText } from "../../markdown/loaded-text.ts";
import { readTextOrEmpty, valueAt } from "../../system/files.ts";
import { realPath } from "../../system/paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HostInstructions, HostLoadedFile } from "../hooks.ts";
import { examplePathForGlob, foldersFromCheckout, foldersToTouchedFiles, pickStrings } from "../instruction-paths.ts";

async function readConfiguredNames(dir: string): Promise<string[] | undefined> {
  const text = readTextOrEmpty(path.join(dir, "settings.json"));
  if (!/fileName/i.test(text)) return undefined;
  const settings: unknown = (await import("jsonc-parser")).parse(text.trimStart());
  const names = pickStrings(valueAt(settings, "context", "fileName") ?? valueAt(settings, "contextFileName"));
  return names.length > 0 ? names : undefined;
}

async function ownFiles(workspace: Workspace, dir: string, touched: string[]): Promise<HostLoadedFile[]> {
  const names =
    (await readConfiguredNames(path.join(workspace.cwd, ".gemini"))) ?? (await readConfiguredNames(dir)) ?? [];
  const folders = [dir, ...foldersFromCheckout(workspace), ...foldersToTouchedFiles(workspace, touched)];
  const files = new Set(folders.flatMap((folder) => ["GEMINI.md", ...names].map((name) => path.join(folder, name))));
  for (const file of files) {
    const text = readTextOrEmpty(file);
    const imports = text ? await resolveImports(await parseLoadedText(text), path.dirname(file), workspace.home) : [];
    for (const found of imports) if (found.state === "found") files.add(realPath(found.path));
  }
  return Array.from(files, (file) => ({ path: file }));
}

function touchedFiles(input: unknown, cwd: string): string[] {
  const values = ["file_path", "absolute_path", "include", "paths"].map((key) => valueAt(input, key));
  return pickStrings(...values).map((name) => path.resolve(cwd, examplePathForGlob(name)));
}

export const instructions: HostInstructions = { touchedFiles, ownFiles };
