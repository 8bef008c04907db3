import { count } from "../../system/format.ts";
import type { Check } from "../check.ts";
import { findImportedRules } from "../evidence/files/imported-rules.ts";

export default {
  code: "imported-rule",
  severity: "warning",
  async find(memory) {
    return (await findImportedRules(memory)).map(({ rule, importedBy }) => ({
      ...importedBy,
      target: rule.path,
      message: `${rule.path} has \`paths\`, but this import loads it in every session, which costs about ${count(rule.tokens, "token")}.`,
      fix: "Replace the import with a plain link, which `carryover review` offers for a project's rules. If the rule should always load, remove its `paths`.",
    }));
  },
} satisfies Check;
