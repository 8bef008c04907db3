import path from "node:path";
import {
  agentsFileLocations,
  folderLocations,
  foldersFromRoot,
  managedLocations,
  userLocations,
} from "../instructions/locations.ts";
import { entryExists } from "../instructions/read-file.ts";
import type { Scope } from "../instructions/types.ts";
import { realPath } from "../system/paths.ts";
import { claudeProjectDir } from "../workspace/auto-memory.ts";
import { isInMissingHome } from "../workspace/machine-paths.ts";
import type { SettingsFile } from "../workspace/settings.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Context } from "./context.ts";

export interface Layout {
  root: string;
  /** Each possible location of instructions. For folders above the project, only existing files are listed. */
  instructions: { scope: Scope; path: string; exists: boolean; loads: boolean }[];
  settings: Omit<SettingsFile, "values">[];
  agents: string[];
  transcripts: string | null;
  dataDir: string | null;
}

export function describeLayout(workspace: Workspace, { files, waiting }: Context): Layout {
  const { cwd, checkout, configDir, dataDir } = workspace;
  const project = foldersFromRoot(workspace).flatMap((folder) => {
    const places = [...folderLocations(workspace, folder), ...agentsFileLocations(workspace, folder)];
    return folder === cwd || folder === checkout ? places : places.filter((place) => entryExists(place.path));
  });
  const places = [...managedLocations(workspace), ...userLocations(workspace), ...project];
  const loadable = [...files, ...waiting];
  const unlessNoHome = (file: string): string | null => (isInMissingHome(file) ? null : file);
  return {
    root: workspace.root,
    instructions: places
      .filter((place, i) => unlessNoHome(place.path) && places.findIndex((other) => other.path === place.path) === i)
      .map(({ scope, path: file, rule, folder }) => ({
        scope,
        path: file,
        exists: entryExists(file),
        loads: loadable.some((one) =>
          rule
            ? one.rule && one.scope === scope && one.folder === folder
            : one.path === file || one.realPath === realPath(file),
        ),
      })),
    settings: workspace.settings.filter((file) => unlessNoHome(file.path)).map(({ values: _, ...file }) => file),
    agents: [...new Set([configDir, path.join(checkout, ".claude")])].flatMap(
      (dir) => unlessNoHome(path.join(dir, "agents")) ?? [],
    ),
    transcripts: unlessNoHome(claudeProjectDir(workspace, cwd)),
    dataDir: unlessNoHome(dataDir),
  };
}
