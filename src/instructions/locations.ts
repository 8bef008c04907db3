// Lists the locations of instruction files, in the order in which they load.
import path from "node:path";
import { ancestors, isInside, realPath } from "../system/paths.ts";
import { findEnvSwitch, type SettingSource } from "../workspace/settings.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { SkipReason } from "./skip-reasons.ts";
import type { FileSource } from "./types.ts";

/** A file or, if `rule` is set, a folder of rules. */
export interface InstructionLocation extends FileSource {
  skipReason?: SkipReason;
}

/** A folder that has none of these names contains no instruction files. */
export const NESTED_NAMES = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude"];

const ADD_DIR_SWITCH = "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD";

/** Finds a setting or flag that switches all files off. If `--add-dir` is given, `--bare` affects only touches. */
export function findDisablingSwitch(workspace: Workspace, when: "start" | "touch"): SkipReason | undefined {
  const { settings, env, bare, safeMode, addDirs } = workspace;
  const disabled = findEnvSwitch(settings, env, "CLAUDE_CODE_DISABLE_CLAUDE_MDS");
  if (disabled?.on) return ["switched-off", disabled.setBy];
  if (safeMode) return ["switched-off", "--safe-mode"];
  return bare && (when === "touch" || addDirs.length === 0) ? ["switched-off", "--bare"] : undefined;
}

const sourceSkipReason = ({ sources }: Workspace, source: SettingSource): SkipReason | undefined =>
  sources.includes(source) ? undefined : ["source-off", source];

/** If a worktree is inside its main checkout, skips that checkout, since each committed file would load twice. */
function committedSkipReason(workspace: Workspace, folder: string): SkipReason | undefined {
  const { root, checkout } = workspace;
  const isMainCheckout =
    root !== checkout && isInside(root, checkout) && isInside(root, folder) && !isInside(checkout, folder);
  return isMainCheckout ? ["main-checkout"] : sourceSkipReason(workspace, "project");
}

export function managedLocations({ managedDir, cwd: folder }: Workspace): InstructionLocation[] {
  return [
    { path: path.join(managedDir, "CLAUDE.md"), scope: "managed", folder, reason: "set by your organisation" },
    { path: path.join(managedDir, ".claude", "rules"), scope: "managed", folder, reason: "rule", rule: true },
  ];
}

export function userLocations(workspace: Workspace): InstructionLocation[] {
  const shared = { scope: "user", folder: workspace.cwd, skipReason: sourceSkipReason(workspace, "user") } as const;
  return [
    { ...shared, path: path.join(workspace.configDir, "CLAUDE.md"), reason: "yours, in every project" },
    { ...shared, path: path.join(workspace.configDir, "rules"), reason: "rule", rule: true },
  ];
}

/** Above the project, `~/.claude` is the user's own folder, which `CLAUDE_CONFIG_DIR` replaces. */
function isReplacedConfig({ home, configDir, root }: Workspace, folder: string): boolean {
  return (
    configDir.normalize() !== path.join(home, ".claude").normalize() &&
    folder === realPath(home) &&
    !isInside(root, folder)
  );
}

export function folderLocations(workspace: Workspace, folder: string): InstructionLocation[] {
  const where = folder === workspace.cwd ? "in" : folder.length < workspace.cwd.length ? "above" : "below";
  const reason = `${where} the working folder`;
  const shared = { scope: "project", folder, reason, skipReason: committedSkipReason(workspace, folder) } as const;
  const inClaudeFolder: Omit<InstructionLocation, "path"> = isReplacedConfig(workspace, folder)
    ? { ...shared, skipReason: ["other-config", workspace.configDir] }
    : shared;
  const local = { scope: "local", skipReason: sourceSkipReason(workspace, "local") } as const;
  return [
    { ...shared, path: path.join(folder, "CLAUDE.md") },
    { ...inClaudeFolder, path: path.join(folder, ".claude", "CLAUDE.md") },
    { ...inClaudeFolder, path: path.join(folder, ".claude", "rules"), reason: "rule", rule: true },
    { ...shared, ...local, path: path.join(folder, "CLAUDE.local.md") },
  ];
}

export function agentsFileLocations(workspace: Workspace, folder: string): InstructionLocation[] {
  const skipReason = committedSkipReason(workspace, folder);
  const shared = { scope: "project", folder, reason: "in place of a CLAUDE.md", skipReason } as const;
  return [folder, path.join(folder, ".claude")].map((dir) => ({ ...shared, path: path.join(dir, "AGENTS.md") }));
}

export function addDirLocations(workspace: Workspace): InstructionLocation[] {
  const enabled = findEnvSwitch(workspace.settings, workspace.env, ADD_DIR_SWITCH)?.on;
  return workspace.addDirs
    .flatMap((dir) => folderLocations(workspace, dir))
    .map((location) => ({
      ...location,
      reason: location.rule ? "rule of an added folder" : "in an added folder",
      skipReason: enabled
        ? location.scope === "local"
          ? location.skipReason
          : undefined
        : ["add-dir-off", ADD_DIR_SWITCH],
    }));
}

/** The folders from the top of the file system down to the working folder. */
export const foldersFromRoot = ({ cwd }: Workspace): string[] => ancestors(cwd).reverse();

export const projectLocations = (workspace: Workspace): InstructionLocation[] =>
  foldersFromRoot(workspace).flatMap((folder) => folderLocations(workspace, folder));

export const ruleLocations = (workspace: Workspace): InstructionLocation[] =>
  [managedLocations, userLocations, projectLocations].flatMap((list) => list(workspace)).filter(({ rule }) => rule);

/** The folders on the way from `cwd` down to a file under it. */
export const foldersBetween = (cwd: string, file: string): string[] =>
  ancestors(path.dirname(file))
    .filter((folder) => folder.length > cwd.length)
    .reverse();
