import { count } from "../../system/format.ts";
import type { Check } from "../check.ts";
import { describeIndexSize, foldIndex } from "../evidence/files/index-size.ts";

export default {
  code: "index-overflow",
  severity: "error",
  find(memory) {
    const cut = memory.context.index?.cut;
    return cut ? describeIndexSize(memory, `The agent never sees its last ${count(cut.lines.length, "line")}.`) : [];
  },
  repair: foldIndex,
} satisfies Check;
