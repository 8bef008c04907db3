import { count } from "../../system/format.ts";
import type { Check } from "../check.ts";
import { describeIndexSize, foldIndex } from "../evidence/note-index.ts";

export default {
  code: "index-overflow",
  severity: "error",
  find(subject) {
    const cut = subject.context.index?.cut;
    return cut ? describeIndexSize(subject, `The agent never sees its last ${count(cut.lines.length, "line")}.`) : [];
  },
  repair: foldIndex,
} satisfies Check;
