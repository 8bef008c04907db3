import type { SectionSize } from "../../index.ts";
import { groupBy } from "../../system/collections.ts";
import { clip, count, withCommas } from "../../system/format.ts";
import { paragraphs, type ShortenPaths, section } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";

const sumTokens = (sections: SectionSize[]): number => sections.reduce((sum, { tokens }) => sum + tokens, 0);

export function formatSections(sections: SectionSize[], short: ShortenPaths): string {
  const total = sumTokens(sections);
  const files = Array.from(
    groupBy(sections, ({ path }) => path),
    ([path, own]) => {
      const rows = own.map(({ heading, level, line, totalTokens }) => [
        withCommas(totalTokens),
        `${Math.round((100 * totalTokens) / total)}%`,
        String(line ?? ""),
        level === 0 ? style.dim("(no heading)") : "  ".repeat(level - 1) + clip(heading, 80),
      ]);
      const title = `${short(path)}  about ${count(sumTokens(own), "token")}`;
      return section(title, rows, { head: ["Tokens", "Share", "Line", "Heading"], right: [0, 1, 2] });
    },
  );
  return paragraphs(
    ...files,
    `About ${count(total, "token")} load at the start. A heading's figure includes its subsections.\n${style.dim("`carryover review` shows which of them could load only when they are needed.")}`,
  );
}
