import path from "node:path";
import { agentsPlaces, folderPlaces, foldersDown, managedPlaces, userPlaces } from "../instructions/places.ts";
import { isPresent } from "../instructions/read-file.ts";
import type { Scope } from "../instructions/types.ts";
import { projectFolder } from "../workspace/auto-memory.ts";
import { isHomeless } from "../workspace/places.ts";
import type { SettingsFile } from "../workspace/settings.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Context } from "./context.ts";

export interface Layout {
  root: string;
  /** Each place where instructions can live. Of the folders above the project, only those that hold some. */
  instructions: { scope: Scope; path: string; exists: boolean; loads: boolean }[];
  settings: Omit<SettingsFile, "values">[];
  agents: string[];
  transcripts: string | null;
  dataDir: string | null;
}

/** Where everything lies. */
export function layoutOf(workspace: Workspace, { files, waiting }: Context): Layout {
  const { cwd, checkout, configDir, dataDir } = workspace;
  const project = foldersDown(workspace).flatMap((folder) => {
    const places = [...folderPlaces(workspace, folder), ...agentsPlaces(workspace, folder)];
    return folder === cwd || folder === checkout ? places : places.filter((place) => isPresent(place.path));
  });
  const places = [...managedPlaces(workspace), ...userPlaces(workspace), ...project];
  const reached = [...files, ...waiting];
  const somewhere = (file: string): string | null => (isHomeless(file) ? null : file);
  return {
    root: workspace.root,
    instructions: places
      .filter((place, i) => somewhere(place.path) && places.findIndex((other) => other.path === place.path) === i)
      .map(({ scope, path: file, rule, folder }) => ({
        scope,
        path: file,
        exists: isPresent(file),
        loads: reached.some((one) =>
          rule ? one.rule && one.scope === scope && one.folder === folder : one.path === file,
        ),
      })),
    settings: workspace.settings.filter((file) => somewhere(file.path)).map(({ values: _, ...file }) => file),
    agents: [...new Set([configDir, path.join(checkout, ".claude")])].flatMap(
      (dir) => somewhere(path.join(dir, "agents")) ?? [],
    ),
    transcripts: somewhere(projectFolder(workspace, cwd)),
    dataDir: somewhere(dataDir),
  };
}
