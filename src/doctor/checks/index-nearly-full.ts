import { NEARLY_FULL } from "../../notes/index/limits.ts";
import type { Check } from "../check.ts";
import { describeIndexSize, foldIndex } from "../evidence/note-index.ts";

export default {
  code: "index-nearly-full",
  severity: "warning",
  find(subject) {
    const { fill = 0, cut } = subject.context.index ?? {};
    return fill >= NEARLY_FULL && !cut
      ? describeIndexSize(subject, "Claude Code will tell its agent to prune it.")
      : [];
  },
  repair: foldIndex,
} satisfies Check;
