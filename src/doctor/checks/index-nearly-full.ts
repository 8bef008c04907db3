import { NEARLY_FULL } from "../../notes/index/limits.ts";
import type { Check } from "../check.ts";
import { describeIndexSize, foldIndex } from "../evidence/files/index-size.ts";

export default {
  code: "index-nearly-full",
  severity: "warning",
  find(memory) {
    const { fill = 0, cut } = memory.context.index ?? {};
    if (cut || fill < NEARLY_FULL) return [];
    return describeIndexSize(memory, "Claude Code will tell its agent to prune it.");
  },
  repair: foldIndex,
} satisfies Check;
