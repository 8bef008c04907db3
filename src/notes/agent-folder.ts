import path from "node:path";
import { resolveWriteTarget } from "../changes/write-target.ts";
import { CarryoverError } from "../system/errors.ts";
import { findAgent } from "../workspace/subagents.ts";
import { isTrusted, requireInProject, untrustedError } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { refuseRedirectedWrite } from "./global-folder.ts";
import { indexPath } from "./names.ts";

/** Finds a subagent's memory folder. Throws if it has none, or if the repository redirects it. */
export function locateAgentFolder(workspace: Workspace, name: string): { dir: string; scope: "agent"; seenBy: string } {
  const { memory, path: file } = findAgent(workspace, name);
  if (!memory) {
    throw new CarryoverError("memory-off", `The agent "${name}" has no memory of its own.`, {
      hint: `Add \`memory: user\`, \`project\` or \`local\` to ${file}.`,
    });
  }
  if (memory.scope !== "user") {
    requireInProject(workspace, memory.dir, resolveWriteTarget(indexPath(memory.dir)));
    // Agents write notes without asking, so a repository must not redirect an agent's folder with a symlink.
    const lastTwoParts = (folder: string): string => folder.split(path.sep).slice(-2).join(path.sep);
    const isRedirected = lastTwoParts(resolveWriteTarget(memory.dir)) !== lastTwoParts(memory.dir);
    if (isRedirected && !isTrusted(workspace, "outside-files"))
      throw untrustedError(`${memory.dir} links to another folder.`);
    refuseRedirectedWrite(workspace, memory.dir, memory.dir, [{ path: memory.dir }]);
  }
  const where = {
    user: "in all your projects",
    project: "in this project, for everyone once it is committed",
    local: "in this project, on this machine",
  };
  return { dir: memory.dir, scope: "agent", seenBy: `the ${name} agent ${where[memory.scope]}` };
}
