import type { Check } from "../check.ts";
import { staleReferences } from "../evidence/stale.ts";

export default {
  code: "stale-command",
  severity: "warning",
  find: (subject) =>
    staleReferences(subject, "command").map(({ path, line, name, perhaps }) => ({
      path,
      line,
      target: name,
      message: `\`${name}\` will fail: the project defines no such script or target.`,
      fix: `Correct the command${perhaps ? ` (perhaps ${perhaps})` : ""}, or remove it.`,
    })),
} satisfies Check;
