import path from "node:path";
import type { SessionFile } from "../hosts/claude-code/loaded.ts";
import { isReadByAgent, isUntrusted } from "../instructions/untrusted.ts";
import { statOf } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { isUntrustedMemory } from "../workspace/trust.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";

export type PastFile = SessionFile & { untrusted?: true; withheld?: true };

/** Marks the untrusted files among those that a session in `cwd` loaded, and empties them if an agent is asking. */
export function withholdUntrusted(here: Workspace, cwd: string | null, files: SessionFile[]): PastFile[] {
  const workspace = cwd && statOf(cwd)?.isDirectory() ? workspaceAt(here, cwd) : here;
  return files.map((file) => {
    const source = { scope: file.scope, folder: path.dirname(file.path) };
    const untrusted =
      file.scope === "auto" ? isUntrustedMemory(workspace) : isUntrusted(workspace, source, realPath(file.path));
    if (!untrusted) return file;
    return isReadByAgent(here) ? { ...file, content: "", untrusted, withheld: true } : { ...file, untrusted };
  });
}
