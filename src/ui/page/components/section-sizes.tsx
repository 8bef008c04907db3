import type { SectionSize } from "../../../index.ts";
import { groupBy } from "../../../system/collections.ts";
import { withCommas } from "../../../system/format.ts";
import { shortPaths } from "../paths.ts";
import { Paged } from "./controls.tsx";
import { MessageText } from "./messages.tsx";
import { sumTokens } from "./token-bar.tsx";

interface Props {
  sections: SectionSize[];
  byCost: boolean;
}

function FileSections({ path, sections, byCost, total }: Props & { path: string; total: number }) {
  const topLevel = sections.reduce((top, { level }) => Math.min(top, level || top), 6);
  const indent = (level: number): number => (byCost ? 0 : Math.max(0, level - topLevel));
  return (
    <Paged items={byCost ? sections.toSorted((a, b) => b.totalTokens - a.totalTokens) : sections} size={20}>
      {(shown) => (
        <table class="panel sections">
          <thead>
            <tr>
              <th class="path">{shortPaths(path)}</th>
              <th class="number meta">Line</th>
              <th class="number meta">Tokens</th>
              <th class="number meta">Share</th>
            </tr>
          </thead>
          <tbody>
            {shown.map(({ heading, level, line, totalTokens }) => (
              <tr>
                <th scope="row" style={{ "--depth": indent(level) }}>
                  {heading ? <MessageText text={heading} /> : <span class="muted">No heading</span>}
                </th>
                <td class="number muted">{line}</td>
                <td class="number">{withCommas(totalTokens)}</td>
                <td class="number muted">{Math.round((100 * totalTokens) / total)}%</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Paged>
  );
}

/** Shows the tokens under each heading, in a table for each file. */
export function SectionSizes({ sections, byCost }: Props) {
  const files = [...groupBy(sections, ({ path }) => path)];
  if (byCost) files.sort(([, a], [, b]) => sumTokens(b) - sumTokens(a));
  const total = sumTokens(sections);
  return (
    <section aria-label="Sections">
      <h2>
        Sections <small>each with its subsections</small>
      </h2>
      <Paged items={files} size={10}>
        {(shown) =>
          shown.map(([path, own]) => (
            <FileSections key={path} path={path} sections={own} byCost={byCost} total={total} />
          ))
        }
      </Paged>
    </section>
  );
}
