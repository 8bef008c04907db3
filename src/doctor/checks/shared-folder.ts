import fs from "node:fs";
import path from "node:path";
import { claudeCode } from "../../hosts/claude-code/index.ts";
import { isObject, readJsonObject } from "../../system/files.ts";
import { projectFolder } from "../../workspace/auto-memory.ts";
import { findProject } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Check } from "../check.ts";

/** The folders in which Claude Code has been started, as far as its state and the transcripts in `dir` tell. */
async function launchFolders(workspace: Workspace, dir: string): Promise<Set<string>> {
  const folders = new Set<string>();
  const skip = (key: string): boolean => path.dirname(key) !== dir;
  for (const transcript of claudeCode.list(workspace, { skip, onProblem() {} })) {
    const head = await claudeCode.head(transcript).catch(() => undefined);
    if (head?.cwd) folders.add(head.cwd);
  }
  try {
    const { projects } = readJsonObject(workspace.stateFile) ?? {};
    for (const folder of isObject(projects) ? Object.keys(projects) : []) folders.add(folder);
  } catch {
    // The transcripts have to do.
  }
  return folders;
}

export default {
  code: "shared-folder",
  severity: "warning",
  async find({ workspace, folder }) {
    const dir = projectFolder(workspace, workspace.root);
    // A folder that was chosen by name is shared on purpose.
    if (folder?.dir !== path.join(dir, "memory") || dir === projectFolder(workspace, "")) return [];
    const launched = [...(await launchFolders(workspace, dir))].filter((cwd) => path.isAbsolute(cwd));
    const roots = launched
      .filter((cwd) => projectFolder(workspace, cwd).startsWith(dir))
      .map((cwd) => findProject(cwd).root);
    return [...new Set(roots)]
      .filter((root) => root !== workspace.root && projectFolder(workspace, root) === dir && fs.existsSync(root))
      .map((root) => ({
        path: folder.dir,
        target: root,
        message: `${workspace.root} and ${root} get the same folder, so they share their notes.`,
        fix: "Give one its own with autoMemoryDirectory in its .claude/settings.local.json, then `carryover move` its notes.",
      }));
  },
} satisfies Check;
