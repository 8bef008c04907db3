import type { Check } from "../check.ts";
import { staleReferences } from "../evidence/stale.ts";

export default {
  code: "stale-path",
  severity: "warning",
  find: (subject) =>
    staleReferences(subject, "path").map(({ path, line, name, perhaps }) => ({
      path,
      line,
      target: name,
      message: `${name} is not in this project, so the agent will look for it in vain.`,
      fix: `Correct the path${perhaps ? ` (perhaps ${perhaps})` : ""}, or remove what is said of it.`,
    })),
} satisfies Check;
