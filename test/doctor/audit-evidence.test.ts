import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { memoryOf, note } from "./support.ts";

const WRITTEN = { modified: new Date(Date.now() - 86_400_000).toISOString() };
const KEPT = "export function addItem() {}\nconst options = { dryRun: false };\n";
const REMOVED = `import { useQuery } from "data";
export function computeTotal() {}
export class PriceList {
  roundUp(cents: number): number {
  }
}
const key = process.env.SHOP_API_KEY;
program.option("--skip-tax");
program.option("--dry-run");
useQuery({ staleTime: 5 });
run("git push --force-with-lease");
`;

/** A project in which each of `versions` of the files is a commit. */
function withHistory(notes, ...versions) {
  const box = sandbox(memoryOf(notes));
  for (const files of versions) {
    box.write(files);
    box.git(["add", "."]);
    box.git(["commit", "-qm", "Change"]);
  }
  return box;
}

const CART = [
  { "repo/src/cart.ts": KEPT + REMOVED, "repo/tax.py": "def tax_rate():\n  pass\n", "repo/NEWS.md": "computeTotal" },
  { "repo/src/cart.ts": KEPT, "repo/tax.py": "pass\n", "repo/src/empty.ts": "" },
];

const auditOf = async (box) => (await box.open()).audit();

/** Each case is a note of one project, so that they share its history. */
async function expectVerdicts(cases: string[][], ...versions) {
  const notes = Object.fromEntries(cases.map(([, text], i) => [`n${i + 10}`, text]));
  const audited = await auditOf(withHistory(notes, ...versions));
  expect(audited.map(({ verdict, description, reason }) => [verdict, description, reason])).toEqual(
    cases.map(([verdict, text, reason]) => [verdict, text, expect.stringMatching(reason)]),
  );
}

test("a symbol that the project once defined is gone, but a dependency's is only unchecked", () =>
  expectVerdicts(
    [
      ["CHECK", "Totals come from `computeTotal()`.", "computeTotal \\(removed in commit \\w{7}"],
      ["CHECK", "Discounts are applied by computeTotal, last of all.", "computeTotal"],
      ["CHECK", "`PriceList.roundUp()` favours the shop.", "PriceList .*roundUp"],
      ["CHECK", "Payments need `SHOP_API_KEY=test`.", "SHOP_API_KEY"],
      ["CHECK", "Exports to Norway take `--skip-tax`.", "--skip-tax"],
      ["CHECK", "Ask `tax_rate` about VAT.", "tax_rate"],
      ["KEEP", "Gifts go through `addItem`.", "^Still in the project: addItem.$"],
      ["KEEP", "Preview imports with `--dry-run`.", "^Not checked: --dry-run"],
      ["KEEP", "Give `useQuery` a long `staleTime`.", "^Not checked: useQuery, staleTime"],
      ["KEEP", "Publish with `git push --force-with-lease`.", "^Not checked: it names nothing"],
      ["KEEP", "We renamed `computeTotal` last spring.", "^Not checked"],
      ["KEEP", "Spelling: `tax_rate` → `vat_rate`.", "^Not checked"],
      ["KEEP", "Most buyers have an iPhone and a GitHub account.", "^Not checked: it names nothing"],
    ],
    ...CART,
  ));

test("without a history, a symbol is gone only if the note says which file has it", () =>
  expectVerdicts(
    [
      ["CHECK", "Totals come from `computeTotal()` in `src/cart.ts`.", "computeTotal \\(said to be in .*cart.ts"],
      ["CHECK", "`cart.ts` exports `MAX_ITEMS`.", "MAX_ITEMS"],
      ["CHECK", "Coupons: `src/cart.ts:applyCoupon`.", "applyCoupon"],
      ["KEEP", "Gifts go through `addItem` in `src/cart.ts`.", "^Still in the project: src/cart.ts, addItem"],
      ["KEEP", "`src/cart.ts` is slow whenever `structuredClone` runs.", "Not checked: structuredClone"],
      ["KEEP", "Stock is held by `reserveStock` in `src/empty.ts`.", "Not checked: reserveStock"],
    ],
    CART[1],
  ));

test("a note that records a removal may name what was removed", async () => {
  const a = note("Nothing calls `computeTotal`.", { description: "The second pricing path was removed" });
  expect(await auditOf(withHistory({ a }, ...CART))).toMatchObject([{ verdict: "KEEP" }]);
});

test("a name in a UTF-16 file, or in one that is not committed, is found", async () => {
  const box = withHistory({ a: "`computeTotal` asks `tax_rate`." }, ...CART);
  box.write({ "repo/src/total.ts": "computeTotal" });
  fs.writeFileSync(box.path("repo/tax.ps1"), Buffer.from("tax_rate", "utf16le"));
  expect(await auditOf(box)).toMatchObject([
    { verdict: "KEEP", reason: "Still in the project: computeTotal, tax_rate." },
  ]);
});

test("the commits to a note's files are counted from when it was written", async () => {
  const lines = (word) => Array.from({ length: 20 }, (_, i) => `${word} ${i}\n`).join("");
  const box = withHistory(
    {
      a: note("Rounding is done twice in `src/é.ts:3`.", WRITTEN),
      b: note("`src/cart.ts` keeps gifts apart.", WRITTEN),
      c: note("Rates are sorted in `src/é.ts`.", { modified: "2999-01-01T00:00:00Z" }),
    },
    { "repo/src/é.ts": lines("old"), "repo/src/cart.ts": lines("old") },
    { "repo/src/é.ts": lines("new"), "repo/src/cart.ts": `${lines("old")}more\n` },
  );
  const change = (file, commits, added, deleted) => ({ changes: [{ path: box.path(file), commits, added, deleted }] });
  expect(await auditOf(box)).toMatchObject([
    { verdict: "CHECK", reason: expect.stringContaining("rewritten"), evidence: change("repo/src/é.ts", 1, 20, 20) },
    { verdict: "KEEP", reason: expect.stringContaining("1 commit, +1"), evidence: change("repo/src/cart.ts", 1, 1, 0) },
    { verdict: "KEEP", evidence: change("repo/src/é.ts", 0, 0, 0) },
  ]);
});

test("outside git, changes are not checked", async () => {
  const box = sandbox({ ...memoryOf({ a: "Gifts are in `src/cart.ts`." }), ...CART[1] }, { git: false });
  expect(await auditOf(box)).toMatchObject([
    { verdict: "KEEP", reason: expect.stringContaining("Not checked: changes"), evidence: { changes: null } },
  ]);
});

test("the repository's settings make git run no program", async () => {
  const box = withHistory({ a: note("`computeTotal` is in `src/cart.ts`.", WRITTEN) }, ...CART);
  box.write({ "repo/.gitattributes": "* diff=own\n" });
  for (const key of ["diff.external", "diff.own.textconv", "diff.own.command"])
    box.git(["config", key, `touch ${box.path("ran")}`]);
  box.git(["config", "color.ui", "always"]);
  expect(await auditOf(box)).toMatchObject([{ reason: expect.stringContaining("removed in commit") }]);
  expect(fs.existsSync(box.path("ran"))).toBe(false);
});

test("review asks about a symbol, but the hook's count runs no git", async () => {
  const box = withHistory({ a: "Totals come from `computeTotal` in `src/cart.ts`." }, ...CART);
  expect(await (await box.open()).review()).toMatchObject([{ kind: "check" }]);
  const env = { GIT_TRACE: box.path("trace") };
  box.write({ trace: "" });
  const memory = await box.open({ env });
  expect(await memory.countWaiting()).toBe(0);
  expect(fs.readFileSync(env.GIT_TRACE, "utf8")).not.toContain(" log ");
  await memory.audit();
  expect(fs.readFileSync(env.GIT_TRACE, "utf8")).toContain(" log ");
});

test.each([
  ["The mailer retries failed sends 3 times.", "Failed sends are retried 5 times by the mailer.", "5 times"],
  ["The server listens on port 8080.", "The server runs on port 9090.", "9090"],
  ["Staging runs on port 8080.", "The staging server listens on port 9090.", "9090"],
  ["The session timeout is 30 minutes.", "Sessions: timeout of 2h.", "2h"],
  ["The API rate limit is 1,000 requests a minute.", "API rate limit: 600 requests per minute.", "600 requests"],
  ["The build requires Node 18.", "Builds use Node 20.", "20"],
  ["The default branch is `main`.", "Our default branch is `develop`.", "develop"],
  ["Uploads are chunked.\n\nThere, `MAX_PARTS = 8`.", "Videos are slow, since MAX_PARTS is 16.", "MAX_PARTS = 16"],
  [
    note("The header claims 40 checks.", { description: "kiln smoke suite count is 40, see its header" }),
    note("It must pass **44** checks.", { description: "the gate of the kiln smoke suite wants a count of 44" }),
    "44 checks",
  ],
])("these notes give different values: %s", async (a, b, value) => {
  expect(await auditOf(sandbox(memoryOf({ a, b })))).toMatchObject([
    { verdict: "CHECK", reason: expect.stringContaining(`b.md says ${value}`) },
    { verdict: "CHECK", evidence: { differentValues: [{ other: "a" }] } },
  ]);
});

test.each([
  ["The server listens on port 8080.", "The service listens on port 9090."],
  ["The shop listens on port 5000.", "The admin listens on port 4000."],
  ["The API timeout is 30s.", "The admin API timeout is 60s."],
  ["The session timeout is 60 seconds.", "The session timeout is 1 minute."],
  ["The build requires Node 20.", "The build requires Node 20.11."],
  ["Worker 1 listens on port 80.", "Worker 2 listens on port 81."],
  ["Phase 1 covers billing exports.", "Phase 2 covers billing exports."],
  ["The session timeout was 30 minutes.", "The session timeout is 2 hours."],
  ["The cart suite has 12 tests.", "The tax suite has 30 tests."],
  ["Backups run on 2024-05-01.", "Backups run on 2024-06-01."],
])("these notes do not: %s", async (a, b) => {
  const notes = await auditOf(sandbox(memoryOf({ a, b })));
  expect(notes.map(({ evidence }) => evidence.differentValues)).toEqual([[], []]);
});

test("the command lists only the notes that need attention, unless it is asked for all", () => {
  const box = withHistory({ a: "Ada owns the kiln.", b: "Totals come from `computeTotal`." }, ...CART);
  const [some, all] = [box.run(["audit"]).stdout, box.run(["audit", "--all"]).stdout];
  expect(some).toMatch(/^b\.md .* CHECK .*2 notes: 1 KEEP.*--all/ms);
  expect(some).not.toContain("a.md");
  expect(all).toMatch(/^a\.md .* not checked +KEEP +Not checked/m);
  expect(box.json(["audit"])).toMatchObject([{ usage: null }, { usage: null }]);
});
