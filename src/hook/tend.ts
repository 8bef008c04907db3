import { createMethods } from "../library/methods.ts";
import { indexPath } from "../notes/names.ts";
import { realPath } from "../system/paths.ts";
import { count } from "../system/words.ts";
import { findProject } from "../workspace/project.ts";
import { isUntrustedMemory } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Answer, HookCall } from "./call.ts";

/** A fold that nobody asked for must not turn up in someone's next commit. */
async function isTracked({ env }: Workspace, file: string): Promise<boolean> {
  const real = realPath(file);
  const { inGit, checkout } = findProject(real);
  if (!inGit) return false;
  const { runGit } = await import("../system/git.ts");
  return (
    runGit(["--literal-pathspecs", "ls-files", "--error-unmatch", real], { cwd: checkout, env, timeoutMs: 2000 })?.ok ??
    true
  );
}

/** Enters the agent's changes in the history and, with `fold`, folds an index that it filled. */
export async function tendNotes({ runtime, workspace }: HookCall, fold: boolean): Promise<Answer | undefined> {
  const { enabled, dir } = workspace.autoMemory;
  if (!enabled || isUntrustedMemory(workspace)) return undefined;
  const tended = await createMethods(runtime).tend({ fold: fold && !(await isTracked(workspace, indexPath(dir))) });
  const moved = tended?.folding?.moved;
  return moved
    ? {
        notice: `Moved ${count(moved, "index entry", "index entries")} to further pages. \`carryover undo ${tended.change}\` moves them back`,
      }
    : undefined;
}
