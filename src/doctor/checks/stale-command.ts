import type { Check } from "../check.ts";
import { findStaleReferences } from "../evidence/stale-references.ts";

export default {
  code: "stale-command",
  severity: "warning",
  find: (subject) =>
    findStaleReferences(subject, "command").map(({ path, line, name, suggestion: perhaps }) => ({
      path,
      line,
      target: name,
      message: `\`${name}\` will fail: the project defines no such script or target.`,
      fix: `Correct the command${perhaps ? ` (perhaps ${perhaps})` : ""}, or remove it.`,
    })),
} satisfies Check;
