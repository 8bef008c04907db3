// `context --json` as a whole process, on real repositories where they are given and on generated trees.
import { createScratch } from "../../scripts/scratch.mjs";
import { layOut, readCases } from "../../test/parity/cases.mjs";
import { carryover, median, report, timeAgainstNode } from "../measure.mjs";

const scratch = createScratch();
const sentence = (n) =>
  `Rule ${n}: keep \`module_${n}\` small, and **test** it before you [ship](https://example.com/${n}).\n`;
const prose = (lines) => Array.from({ length: lines }, (_, n) => sentence(n)).join("");

function tree(rules, lines) {
  const rule = (n) => [`repo/.claude/rules/r${n}.md`, `---\npaths: ["src/m${n}/**"]\n---\n${prose(20)}`];
  const files = { "repo/CLAUDE.md": `${prose(lines)}\n@docs/style.md\n`, "repo/docs/style.md": prose(40) };
  return { files: { ...files, ...Object.fromEntries(Array.from({ length: rules }, (_, n) => rule(n))) } };
}

function time(test, args = ["context", "--json"]) {
  const place = layOut(test, scratch.root);
  const touches = place.touch.flatMap((file) => ["--touch", file]);
  return timeAgainstNode(place, () => carryover([...args, ...touches], place), 11);
}

async function timeOne(label, test, args) {
  const { ratio, ms } = await time(test, args);
  report(label, ratio, { ms });
}

try {
  if (process.env.BENCH_REPOS) {
    const results = [];
    for (const test of readCases(process.env.BENCH_REPOS)) results.push(await time(test));
    const ratios = results.map(({ ratio }) => ratio);
    const note = `slowest ${Math.max(...ratios).toFixed(2)}×`;
    report(`context --json, median of ${results.length} real repositories`, median(ratios), {
      atMost: 2.5,
      ms: median(results.map(({ ms }) => ms)),
      note,
    });
  }
  await timeOne("context --json, 10 rules and an import", tree(10, 100));
  await timeOne("context --json, 500 rules and an import", tree(500, 1000));
  await timeOne("context --json, a CLAUDE.md of 4 MB with an import", tree(0, 40_000));
  await timeOne("context (the table), 10 rules", tree(10, 100), ["context"]);
  await timeOne("why, 10 rules", tree(10, 100), ["why", "module_7 small"]);
  await timeOne("the overview, 10 rules", tree(10, 100), []);
} finally {
  scratch.remove();
}
