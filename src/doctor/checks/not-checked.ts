import { withCommas } from "../../system/format.ts";
import type { Check } from "../check.ts";
import { MAX_FOLDERS, readFileTree } from "../evidence/checkout/file-tree.ts";

export default {
  code: "not-checked",
  severity: "warning",
  *find(memory) {
    const { context, workspace } = memory;
    const fix = "If you trust this repository, run `carryover trust` in it.";
    if (context.untrusted) {
      const message = "This file chooses the memory folder and is not trusted, so no note was checked.";
      yield { path: workspace.autoMemory.chosenBy?.path ?? workspace.cwd, message, fix };
    }
    for (const { path, untrusted, scope, importedBy } of [...context.files, ...context.waiting]) {
      const message = "This file lies outside the repository, which is not trusted, so its text was not checked.";
      if (untrusted && scope !== "auto" && !importedBy) yield { path, message, fix };
    }
    if (context.incomplete || !readFileTree(memory).complete) {
      yield {
        path: workspace.checkout,
        message: `There are over ${withCommas(MAX_FOLDERS)} folders here, so paths, commands, patterns and the deepest instruction files were not checked.`,
        fix: "Run `carryover doctor` inside a single project, or list generated folders in .gitignore.",
      };
    }
  },
} satisfies Check;
