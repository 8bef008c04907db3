import path from "node:path";
import { isFile, valueAt } from "../../system/files.ts";
import { isInside, realPath } from "../../system/paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HostInstructions, HostLoadedFile } from "../hooks.ts";
import { withImports } from "../imports.ts";
import {
  examplePathForGlob,
  findMarkedFolder,
  foldersFrom,
  foldersToTouchedFiles,
  readSettingsIfAny,
} from "../instruction-paths.ts";
import { asObject, pickStrings } from "../reading/values.ts";
import { listSettingsFiles } from "./settings.ts";

async function readContextSettings(workspace: Workspace, configDir: string) {
  const files = listSettingsFiles(workspace, configDir, workspace.cwd);
  const all = await Promise.all(files.map((file) => readSettingsIfAny(file, /"context"/)));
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
  if (findTrustLevel(await readSettingsIfAny(file, /DO_NOT_TRUST/), cwd) !== "DO_NOT_TRUST") return undefined;
  const settings = await readSettingsIfAny(path.join(configDir, "settings.json"), /folderTrust/);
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
