import path from "node:path";
import { isFile, readTextOrEmpty, valueAt } from "../../system/files.ts";
import { isInside, realPath } from "../../system/paths.ts";
import { platform } from "../../system/platform.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HostInstructions, HostLoadedFile } from "../hooks.ts";
import {
  examplePathForGlob,
  findMarkedFolder,
  foldersFrom,
  foldersToTouchedFiles,
  parseSettingsIfAny,
  pickStrings,
} from "../instruction-paths.ts";
import { asObject } from "../reading/values.ts";
import { withImports } from "./imports.ts";

export const readSettings = (file: string, matters: RegExp) => parseSettingsIfAny(readTextOrEmpty(file), matters);

/** Merges the `context` settings. If Claude Code's managed folder is moved, Gemini CLI's moves with it. */
async function readContextSettings({ cwd, env, managedDir }: Workspace, configDir: string) {
  const { claude, gemini } = platform().managedDirs;
  const systemDir = path.resolve(managedDir, path.relative(claude, gemini));
  const system = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ?? path.join(systemDir, "settings.json");
  const files = [path.join(configDir, "settings.json"), path.join(cwd, ".gemini", "settings.json"), system];
  const all = await Promise.all(files.map((file) => readSettings(file, /"context"/)));
  return asObject(Object.assign({}, ...all.map((settings) => valueAt(settings, "context"))));
}

/** Looks `cwd` up in a list of trusted folders. The longest entry that covers it decides. */
export function findTrustLevel(folders: unknown, cwd: string): unknown {
  const [nearest] = Object.entries(asObject(folders))
    .filter(([dir, level]) => isInside(realPath(level === "TRUST_PARENT" ? path.dirname(dir) : dir), cwd))
    .sort(([a], [b]) => b.length - a.length);
  return nearest?.[1];
}

async function findDistrust({ cwd, env }: Workspace, configDir: string): Promise<string | undefined> {
  if (env.GEMINI_CLI_TRUST_WORKSPACE === "true") return undefined;
  const file = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH ?? path.join(configDir, "trustedFolders.json");
  if (findTrustLevel(await readSettings(file, /DO_NOT_TRUST/), cwd) !== "DO_NOT_TRUST") return undefined;
  const settings = await readSettings(path.join(configDir, "settings.json"), /folderTrust/);
  return valueAt(settings, "security", "folderTrust", "enabled") === false ? undefined : file;
}

/** A repository's settings may choose the names, so a name such as `../.netrc` is not the user's choice in any folder. */
export const scopeOfName = (name: string, scope: HostLoadedFile["scope"]): HostLoadedFile["scope"] =>
  name === path.basename(name) && name.endsWith(".md") ? scope : "project";

async function ownFiles(workspace: Workspace, configDir: string, touched: string[]): Promise<HostLoadedFile[]> {
  const { fileName, memoryBoundaryMarkers = ".git", importFormat } = await readContextSettings(workspace, configDir);
  const names = new Set([...pickStrings(fileName).flatMap((name) => name.trim() || []), "GEMINI.md"]);
  const findTop = (dir: string): string => findMarkedFolder(dir, pickStrings(memoryBoundaryMarkers));
  const filesIn = (dirs: string[], scope: HostLoadedFile["scope"], maxDepth?: number): HostLoadedFile[] =>
    dirs.flatMap((dir) =>
      [...names].flatMap((name) => {
        const file = path.join(dir, name);
        const found = isFile(file) ? withImports(file, findTop(path.dirname(file)), maxDepth) : [];
        return found.map((one) => ({ path: one, scope: scopeOfName(name, scope) }));
      }),
    );

  const depthAtStart = importFormat === "flat" ? Number.POSITIVE_INFINITY : undefined;
  const user = filesIn([configDir], "user", depthAtStart);
  if (await findDistrust(workspace, configDir)) return user;
  const atStart = filesIn(foldersFrom(findTop(workspace.cwd), workspace.cwd), "project", depthAtStart);
  return [...user, ...atStart, ...filesIn(foldersToTouchedFiles(workspace, touched), "project")];
}

export function touchedFiles(input: unknown, cwd: string): string[] {
  const values = ["file_path", "absolute_path", "notebook_path", "include", "paths"].map((key) => valueAt(input, key));
  return pickStrings(...values).map((name) => path.resolve(cwd, examplePathForGlob(name)));
}

export const instructions: HostInstructions = { touchedFiles, ownFiles, findDistrust, hooksNeedTrust: true };
