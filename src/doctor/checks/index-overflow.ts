import { count } from "../../system/words.ts";
import type { Check } from "../check.ts";
import { foldIndex, sizeProblem } from "../evidence/note-index.ts";

export default {
  code: "index-overflow",
  severity: "error",
  find(subject) {
    const cut = subject.context.index?.cut;
    return cut ? sizeProblem(subject, `The agent never sees its last ${count(cut.lines.length, "line")}.`) : [];
  },
  repair: foldIndex,
} satisfies Check;
