import { withCommas } from "../../system/format.ts";
import type { Check } from "../check.ts";

const MAX_LINES = 200;

export default {
  code: "too-long",
  severity: "warning",
  *find({ instructions }) {
    // A file is listed before the files that it imports, so going backwards totals the imports first.
    const imported = new Map<string, number>();
    for (const { path, file } of instructions.toReversed()) {
      const lines = file.lines + (imported.get(path) ?? 0);
      // An imported rule with `paths` does not count, because it loads only when a matching file is opened.
      const parent = file.patterns ? undefined : file.importedBy?.path;
      if (parent) imported.set(parent, (imported.get(parent) ?? 0) + lines);
      if (parent || lines <= MAX_LINES) continue;
      const size = `${withCommas(lines)} lines${lines > file.lines ? ` with its imports (${file.lines} of its own)` : ""}`;
      yield {
        path,
        message: `This file has ${size}. A file of over ${MAX_LINES} lines uses up context, and the agent follows less of it.`,
        fix: file.patterns
          ? "Split it into rules with narrower `paths`, and remove anything that the code already makes clear."
          : "Move instructions that apply to only some files into path rules: .claude/rules/NAME.md, with `paths`. Imports do not help, because they load too. `carryover context --sections` shows the largest sections, and `carryover review` offers those that it can move.",
      };
    }
  },
} satisfies Check;
