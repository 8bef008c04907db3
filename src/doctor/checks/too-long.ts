import { withCommas } from "../../system/format.ts";
import type { Check } from "../check.ts";

const MAX_LINES = 200;

export default {
  code: "too-long",
  severity: "warning",
  *find({ instructions }) {
    // A file comes before all that it imports, so going backwards adds up each tree.
    const imported = new Map<string, number>();
    for (const { path, file } of instructions.toReversed()) {
      const lines = file.lines + (imported.get(path) ?? 0);
      // An imported rule that waits for a path costs nothing until then.
      const parent = file.patterns ? undefined : file.importedBy?.path;
      if (parent) imported.set(parent, (imported.get(parent) ?? 0) + lines);
      if (parent || lines <= MAX_LINES) continue;
      const size = `${withCommas(lines)} lines${lines > file.lines ? ` with its imports (${file.lines} of its own)` : ""}`;
      yield {
        path,
        message: `This file has ${size}. Past ${MAX_LINES}, it costs context and the agent follows less of it.`,
        fix: file.patterns
          ? "Split it into rules with narrower `paths`, and cut what the code already says."
          : "Move what concerns only some files into path rules: .claude/rules/NAME.md, with `paths`. Imports save nothing.",
      };
    }
  },
} satisfies Check;
