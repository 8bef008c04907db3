import type { Check } from "../check.ts";
import { findStaleReferences } from "../evidence/mentions/stale-references.ts";

export default {
  code: "stale-path",
  severity: "warning",
  find: async (memory) =>
    (await findStaleReferences(memory, "path")).map(({ path, line, name, suggestion }) => ({
      path,
      line,
      target: name,
      message: `${name} is not in this project, so the agent will not find it.`,
      fix: `Correct the path${suggestion ? ` (perhaps ${suggestion})` : ""}, or remove the text that mentions it.`,
    })),
} satisfies Check;
