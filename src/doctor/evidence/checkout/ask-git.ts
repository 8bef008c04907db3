import path from "node:path";
import { tryOrUndefined } from "../../../system/errors.ts";
import { runGit } from "../../../system/git.ts";
import type { Workspace } from "../../../workspace/workspace.ts";

/** Returns what git prints, or undefined if it fails. A partial clone is kept from downloading what it lacks. */
export function askGit({ checkout, env }: Workspace, args: string[], timeoutMs: number): string | undefined {
  const offline = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_CEILING_DIRECTORIES: path.dirname(checkout) };
  const run = tryOrUndefined(() => runGit(args, { cwd: checkout, env: { ...env, ...offline }, timeoutMs }));
  return run?.ok ? run.stdout : undefined;
}
