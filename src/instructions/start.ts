import { isInside } from "../system/paths.ts";
import { findSetting } from "../workspace/settings.ts";
import { findAgentsSkipReason, readAgentsFiles, readAgentsMode } from "./agents-files.ts";
import type { LoadPass } from "./load-pass.ts";
import { addDirLocations, foldersFromRoot, managedLocations, projectLocations, userLocations } from "./locations.ts";
import { reportMisnamedFiles } from "./misnamed.ts";
import { measureContent } from "./read-file.ts";
import { readLocations } from "./read-locations.ts";
import type { SkipReason } from "./skip-reasons.ts";
import type { LoadedFile } from "./types.ts";

export interface StartFiles {
  files: LoadedFile[];
  /** The rules with patterns, which load only when a matching file is touched. */
  waiting: LoadedFile[];
  /** The reason why AGENTS.md does not apply in this project, or undefined if it applies. */
  agentsSkipReason: SkipReason | undefined;
}

const MANAGED_SETTING_PATH = "<managed-settings>";

function readManagedSetting({ workspace }: LoadPass): LoadedFile[] {
  const managed = workspace.settings.filter(({ scope }) => scope === "managed");
  const setting = findSetting(managed, "claudeMd", "string");
  if (!setting?.value.trim()) return [];
  const source = { path: MANAGED_SETTING_PATH, realPath: MANAGED_SETTING_PATH, folder: workspace.cwd };
  const reason = `claudeMd in ${setting.path}`;
  return [{ ...source, reason, scope: "managed", when: "start", ...measureContent(setting.value.trim()) }];
}

/** An AGENTS.md goes before the files of any deeper folder, or else last. */
function insertAgentsFiles(files: LoadedFile[], agentsFiles: LoadedFile[]): LoadedFile[] {
  const all = [...files];
  for (const file of agentsFiles) {
    const deeper = all.findIndex(({ folder }) => folder !== file.folder && isInside(file.folder, folder));
    all.splice(deeper < 0 ? all.length : deeper, 0, file);
  }
  return all;
}

export async function readStartFiles(pass: LoadPass): Promise<StartFiles> {
  const { workspace, disabled } = pass;
  const mode = readAgentsMode(workspace);
  const skipReason: SkipReason | undefined =
    disabled ?? (mode.value === "managed-only" ? ["managed-only", mode.path] : undefined);
  const managed = managedLocations(workspace);
  const managedAndUser = [
    ...(await readLocations(pass, managed.slice(0, 1))),
    ...(disabled ? [] : readManagedSetting(pass)),
    ...(await readLocations(pass, managed.slice(1))),
    ...(await readLocations(pass, userLocations(workspace), skipReason)),
  ];
  const project = await readLocations(pass, projectLocations(workspace), skipReason);
  const added = await readLocations(pass, addDirLocations(workspace), skipReason);

  const alwaysLoaded = (files: LoadedFile[]): LoadedFile[] => files.filter(({ patterns }) => !patterns);
  const loaded = alwaysLoaded([...managedAndUser, ...project, ...added]);
  const agentsSkipReason = skipReason ?? (await findAgentsSkipReason(pass, foldersFromRoot(workspace), loaded));
  const agentsFiles = await readAgentsFiles(pass, foldersFromRoot(workspace), loaded, agentsSkipReason);
  reportMisnamedFiles(pass);
  return {
    files: [...alwaysLoaded(managedAndUser), ...insertAgentsFiles(alwaysLoaded([...project, ...added]), agentsFiles)],
    waiting: [...managedAndUser, ...project].filter(({ patterns }) => patterns),
    agentsSkipReason,
  };
}
