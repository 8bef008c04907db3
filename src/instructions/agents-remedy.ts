// Says how to load an AGENTS.md that a Claude file keeps from loading.
import path from "node:path";
import { isInside, realPath, relativePosix } from "../system/paths.ts";
import { userSettingsPath } from "../workspace/settings.ts";
import type { Workspace } from "../workspace/workspace.ts";

const BOTH = "claude-md-and-agents-md";
const SETTING = `"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "${BOTH}"}}}`;

/** The folder that a file gives instructions for. */
const folderOf = (file: string): string => path.dirname(file).replace(/[\\/]\.claude$/, "");

/** `modeFile` is the settings file that sets `instructionFiles`, if one does. */
export function describeAgentsRemedy(
  workspace: Workspace,
  agentsFile: string,
  claudeFile: string,
  modeFile?: string,
): string {
  const setting = modeFile
    ? `change instructionFiles to ${BOTH} in ${modeFile}`
    : `add ${SETTING} to ${userSettingsPath(workspace)}`;
  // An import from outside the working folder would not load either, until it is approved.
  if (!isInside(workspace.cwd, realPath(agentsFile))) return `To load every AGENTS.md, ${setting}.`;
  // Imported from a folder above its own, a nested file would load in every session.
  const isBeside = folderOf(claudeFile) === folderOf(agentsFile);
  const importer = isBeside ? claudeFile : path.join(folderOf(agentsFile), "CLAUDE.md");
  const target = relativePosix(path.dirname(realPath(importer)), realPath(agentsFile)).replaceAll(" ", "\\ ");
  const create = isBeside ? "" : " (create it if it is missing)";
  return `Add the line \`@${target}\` to ${importer}${create}. Or, to load every AGENTS.md, ${setting}.`;
}
