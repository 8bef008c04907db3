import path from "node:path";
import { importsOf } from "../../instructions/imports.ts";
import { loadedText } from "../../markdown/loaded-text.ts";
import { textOrEmpty, valueAt } from "../../system/files.ts";
import { realPath } from "../../system/paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HostInstructions, OwnFile } from "../hooks.ts";
import { foldersFromTop, foldersOnTheWay, sampleOf, strings } from "../own-files.ts";

async function readConfiguredNames(dir: string): Promise<string[] | undefined> {
  const text = textOrEmpty(path.join(dir, "settings.json"));
  if (!/fileName/i.test(text)) return undefined;
  const settings: unknown = (await import("jsonc-parser")).parse(text.trimStart());
  const names = strings(valueAt(settings, "context", "fileName") ?? valueAt(settings, "contextFileName"));
  return names.length > 0 ? names : undefined;
}

async function ownFiles(workspace: Workspace, dir: string, touched: string[]): Promise<OwnFile[]> {
  const names =
    (await readConfiguredNames(path.join(workspace.cwd, ".gemini"))) ?? (await readConfiguredNames(dir)) ?? [];
  const folders = [dir, ...foldersFromTop(workspace), ...foldersOnTheWay(workspace, touched)];
  const files = new Set(folders.flatMap((folder) => ["GEMINI.md", ...names].map((name) => path.join(folder, name))));
  for (const file of files) {
    const text = textOrEmpty(file);
    const imports = text ? await importsOf(await loadedText(text), path.dirname(file), workspace.home) : [];
    for (const found of imports) if (found.state === "found") files.add(realPath(found.path));
  }
  return Array.from(files, (file) => ({ path: file }));
}

function touchedFiles(input: unknown, cwd: string): string[] {
  const values = ["file_path", "absolute_path", "include", "paths"].map((key) => valueAt(input, key));
  return strings(...values).map((name) => path.resolve(cwd, sampleOf(name)));
}

export const instructions: HostInstructions = { touchedFiles, ownFiles };
