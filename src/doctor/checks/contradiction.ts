import { clip } from "../../system/words.ts";
import type { Check } from "../check.ts";
import { conflictsOf } from "../evidence/conflicts.ts";

export default {
  code: "contradiction",
  severity: "warning",
  find: (subject) =>
    conflictsOf(subject).map(([other, { document, line, text }]) => ({
      path: document.path,
      line,
      target: other.document.path,
      message: `"${clip(text, 80)}" goes against "${clip(other.text, 80)}" at ${other.document.path}:${other.line}. The agent may follow either.`,
      fix: "Remove one, or say where each applies.",
    })),
} satisfies Check;
