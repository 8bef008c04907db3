import { isInside } from "../system/paths.ts";
import { settingOf } from "../workspace/settings.ts";
import { agentsModeOf, agentsObstacle, readAgentsFiles } from "./agents-files.ts";
import type { Obstacle } from "./causes.ts";
import { noteMisnamed } from "./misnamed.ts";
import type { Pass } from "./pass.ts";
import { addedPlaces, foldersDown, managedPlaces, placesDown, switchedOff, userPlaces } from "./places.ts";
import { sized } from "./read-file.ts";
import { readPlaces } from "./read-place.ts";
import type { LoadedFile } from "./types.ts";

export interface Start {
  files: LoadedFile[];
  /** The rules with patterns, which load only when a matching file is touched. */
  waiting: LoadedFile[];
  /** The reason why AGENTS.md does not apply in this project, or undefined if it applies. */
  agentsOff: Obstacle | undefined;
}

const MANAGED_TEXT = "<managed-settings>";

function readManagedSetting({ workspace }: Pass): LoadedFile[] {
  const managed = workspace.settings.filter(({ scope }) => scope === "managed");
  const setting = settingOf(managed, "claudeMd", "string");
  if (!setting?.value.trim()) return [];
  const source = { path: MANAGED_TEXT, realPath: MANAGED_TEXT, folder: workspace.cwd };
  const reason = `claudeMd in ${setting.path}`;
  return [{ ...source, reason, scope: "managed", when: "start", ...sized(setting.value.trim()) }];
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

/** Reads the instruction files that a session starts with. */
export async function readStart(pass: Pass): Promise<Start> {
  const { workspace } = pass;
  const disabled = switchedOff(workspace, "start");
  const mode = agentsModeOf(workspace);
  const skipReason: Obstacle | undefined =
    disabled ?? (mode.value === "managed-only" ? ["managed-only", mode.path] : undefined);
  const managed = managedPlaces(workspace);
  const personal = [
    ...(await readPlaces(pass, managed.slice(0, 1), disabled)),
    ...(disabled ? [] : readManagedSetting(pass)),
    ...(await readPlaces(pass, managed.slice(1), disabled)),
    ...(await readPlaces(pass, userPlaces(workspace), skipReason)),
  ];
  const project = await readPlaces(pass, placesDown(workspace), skipReason);
  const added = await readPlaces(pass, addedPlaces(workspace), skipReason);

  const withoutPathRules = (files: LoadedFile[]): LoadedFile[] => files.filter(({ patterns }) => !patterns);
  const loaded = withoutPathRules([...personal, ...project, ...added]);
  const agentsOff = skipReason ?? (await agentsObstacle(pass, foldersDown(workspace), loaded));
  const agentsFiles = await readAgentsFiles(pass, foldersDown(workspace), loaded, agentsOff);
  noteMisnamed(pass);
  return {
    files: [...withoutPathRules(personal), ...insertAgentsFiles(withoutPathRules([...project, ...added]), agentsFiles)],
    waiting: [...personal, ...project].filter(({ patterns }) => patterns),
    agentsOff,
  };
}
