// When AGENTS.md loads.
import { valueAt } from "../system/files.ts";
import { isRepositoryScope } from "../workspace/settings.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Obstacle } from "./causes.ts";
import { type Pass, skip } from "./pass.ts";
import { agentsPlaces, folderPlaces } from "./places.ts";
import { readFile } from "./read-file.ts";
import { readPlaces } from "./read-place.ts";
import type { LoadedFile } from "./types.ts";

const MODES = ["claude-md-or-agents-md", "claude-md-and-agents-md", "claude-md", "managed-only"] as const;
const PLUGIN_NAMES = ["cc-plugin-agents-md@builtin", "agents-md@builtin"];

export interface AgentsMode {
  value: (typeof MODES)[number];
  /** The settings file that says so. */
  path?: string;
}

/** The `instructionFiles` setting, in which a repository has no say. */
export function agentsModeOf({ settings }: Workspace): AgentsMode {
  for (const { scope, path, values } of settings.toReversed()) {
    if (isRepositoryScope(scope)) continue;
    const written = PLUGIN_NAMES.map((name) => valueAt(values, "pluginConfigs", name, "options", "instructionFiles"));
    const [value] = written.flatMap((one) => MODES.filter((mode) => mode === one));
    if (value) return { value, path };
  }
  return { value: "claude-md-or-agents-md" };
}

/** The first Claude file in `folders` that could load, even if `--setting-sources` leaves it out or another scope took it. */
async function claudeFileIn(pass: Pass, folders: string[], loaded: LoadedFile[]): Promise<string | undefined> {
  const places = folders.flatMap((folder) => folderPlaces(pass.workspace, folder));
  for (const place of places.filter(({ rule, off }) => !rule && (!off || off[0] === "source-off")).reverse()) {
    const taken = loaded.find((file) => file.path === place.path);
    if (taken?.scope === "user" && !taken.importedBy) continue; // The user's own file, met again under the home folder.
    if (taken) return place.path;
    if ((await readFile({ ...pass, seen: new Set(), skipped: [] }, { ...place, off: undefined })).length > 0)
      return place.path;
  }
  return undefined;
}

/** Why AGENTS.md does not apply, given the Claude files in `folders`, if it does not. */
export async function agentsObstacle(
  pass: Pass,
  folders: string[],
  loaded: LoadedFile[],
): Promise<Obstacle | undefined> {
  const mode = agentsModeOf(pass.workspace);
  if (mode.value === "claude-md-and-agents-md") return undefined;
  if (mode.value !== "claude-md-or-agents-md") return ["agents-off", mode.path];
  const claudeFile = await claudeFileIn(pass, folders, loaded);
  return claudeFile ? ["shadowed", claudeFile] : undefined;
}

/** The AGENTS.md files of `folders` and their imports, less what is among the project's `loaded` files already. */
export async function readAgentsFiles(
  pass: Pass,
  folders: string[],
  loaded: LoadedFile[],
  off?: Obstacle,
): Promise<LoadedFile[]> {
  const places = folders.flatMap((folder) => agentsPlaces(pass.workspace, folder));
  const files = await readPlaces({ ...pass, heedsApproval: true, seen: new Set() }, places, off);
  const both = agentsModeOf(pass.workspace).value === "claude-md-and-agents-md";
  return files.flatMap((file) => {
    if (loaded.some(({ path }) => path === file.path)) return [];
    const twin =
      !file.withheld &&
      loaded.find(({ scope, content }) => (scope === "project" || scope === "local") && content === file.content);
    if (twin) return skip(pass, file, "same-text", twin.path);
    return both && !file.importedBy ? { ...file, reason: "instructionFiles loads AGENTS.md too" } : file;
  });
}
