import { clip } from "../../system/format.ts";
import type { Check } from "../check.ts";
import { readOtherRules } from "../evidence/files/other-rules.ts";
import { findContradictionsIn } from "../evidence/statements/contradictions.ts";

export default {
  code: "contradiction",
  severity: "warning",
  find: async (memory) =>
    findContradictionsIn(memory, [...memory.documents, ...(await readOtherRules(memory))]).map(
      ([other, { document, line, text }]) => ({
        path: document.path,
        line,
        target: other.document.path,
        message: `"${clip(text, 80)}" contradicts "${clip(other.text, 80)}" at ${other.document.path}:${other.line}. The agent may follow either one.`,
        fix: "Remove one of them, or say where each applies.",
      }),
    ),
} satisfies Check;
