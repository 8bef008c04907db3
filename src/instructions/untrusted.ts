// A repository can point at any file on the machine. Until it is trusted, no agent gets that file's text.
import { tryOrUndefined } from "../system/errors.ts";
import { findAgentVariable } from "../workspace/started-by-agent.ts";
import { isUntrustedFile } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { FileSource } from "./types.ts";

/** Whether an agent started this process, and so reads whatever it prints. */
export const isReadByAgent = ({ env }: Workspace): boolean => findAgentVariable(env) !== undefined;

/** Whether a project file's real path is outside both the project and `folder`, which may be above the project. */
export function isUntrusted(
  workspace: Workspace,
  { scope, folder, untrusted }: Pick<FileSource, "scope" | "folder" | "untrusted">,
  real: string,
): boolean {
  if (untrusted) return true;
  if (scope !== "project" && scope !== "local") return false;
  // If the record of trust cannot be read, nothing is trusted.
  return tryOrUndefined(() => isUntrustedFile(workspace, real, folder)) ?? true;
}
