import type { Check } from "../check.ts";
import { findStaleReferences } from "../evidence/mentions/stale-references.ts";

export default {
  code: "stale-command",
  severity: "warning",
  find: async (memory) =>
    (await findStaleReferences(memory, "command")).map(({ path, line, name, suggestion }) => ({
      path,
      line,
      target: name,
      message: `\`${name}\` will fail: the project defines no such script or target.`,
      fix: `Correct the command${suggestion ? ` (perhaps ${suggestion})` : ""}, or remove it.`,
    })),
} satisfies Check;
