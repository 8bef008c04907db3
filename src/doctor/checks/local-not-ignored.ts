import { runGit } from "../../system/git.ts";
import { isInside } from "../../system/paths.ts";
import type { Check, Problem } from "../check.ts";

export default {
  code: "local-not-ignored",
  severity: "error",
  find({ context, workspace: { inGit, checkout: cwd, env } }) {
    const local = [...context.files, ...context.waiting].filter(
      ({ scope, importedBy, path }) => inGit && scope === "local" && !importedBy && isInside(cwd, path),
    );
    const problems: Problem[] = [];
    for (const { path } of local) {
      const ignored = runGit(["check-ignore", "--quiet", "--", path], { cwd, env });
      // Git fails silently if the file is not ignored. An error message means that it could not tell.
      if (!ignored || ignored.ok || ignored.stderr) continue;
      const isTracked = Boolean(runGit(["--literal-pathspecs", "ls-files", "--", path], { cwd, env })?.stdout);
      problems.push({
        path,
        message: `This file is meant for you alone, but git ${isTracked ? "tracks it" : "does not ignore it"}, so it can be shared by accident.`,
        fix: `${isTracked ? "Run `git rm --cached` on it, and add" : "Add"} CLAUDE.local.md to .gitignore or .git/info/exclude.`,
        repairable: !isTracked,
      });
    }
    return problems;
  },
  async repair(draft, [first], { workspace }) {
    // One repair is enough, because the added pattern matches the name in every folder.
    if (first) await (await import("../../upkeep/write-instructions.ts")).keepOutOfGit(draft, workspace, first.path);
  },
} satisfies Check;
