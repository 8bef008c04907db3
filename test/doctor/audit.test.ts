import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { memoryOf, note, PROJECT } from "./support.ts";

const OLD = { modified: "2020-01-01T00:00:00Z" };
const INSTRUCTIONS = {
  "repo/CLAUDE.md":
    "# Kiln\n\n- Use pnpm, never npm.\n- Always run the linter before committing.\n- The admin listens on port 4000.\n",
  "repo/.claude/rules/api.md": '---\npaths: ["src/api/**"]\n---\nValidate every input.\n',
};

const auditOf = async (notes, files = {}) =>
  (await sandbox({ ...PROJECT, ...INSTRUCTIONS, ...memoryOf(notes), ...files }).open()).audit();

test.each([
  ["KEEP", "Orders are handled in `src/api/orders.ts`.", "src/api/orders.ts"],
  ["KEEP", "The shop listens on port 5000.", "Not checked"],
  ["KEEP", "Validate every input.", "Not checked"],
  ["KEEP", "Merges are frozen until 2999-01-05.", "Not checked"],
  ["KEEP", "Until March 2020 we used Stripe.", "Not checked"],
  ["KEEP", "Orders until 2020-06-01 are stored in cents.", "Not checked"],
  ["KEEP", "Go through the 2020-01-01 API version.", "Not checked"],
  ["CHECK", "Run the linter only before committing.", "CLAUDE.md:4"],
  ["KEEP", "We chose Postgres on 2020-03-05, for its locks.", "Not checked"],
  ["KEEP", "`scripts/deploy.sh` was removed; CI deploys.", "Not checked"],
  ["KEEP", note("Is a potter, and new to Go.", { type: "user", ...OLD }), "Not checked"],
  ["DROP", "Run the linter before you commit.\n\n**Why:** CI is slow.", "CLAUDE.md:4"],
  ["DROP", "The user wants pnpm, not npm, in this repo.", "CLAUDE.md:3"],
  ["DROP", "Deploy with `scripts/deploy.sh`.", "scripts/deploy.sh"],
  ["DROP", "Seed the database with `pnpm run seed`.", "pnpm run seed"],
  ["DROP", "Merges are frozen until 2020-03-05.", "2020-03-05"],
  ["KEEP", "Outreach, 2020-03-01 through 2020-03-05.", "Not checked"],
  ["DROP", note("Frozen from 2020-03-01 through 2020-03-05.", OLD), "2020-03-05"],
  ["DROP", "The sale runs through March 5th, 2020.", "March 5th, 2020"],
  ["CHECK", "Run the linter before you commit. Skip the slow rules with FAST=1.", "CLAUDE.md:4"],
  ["CHECK", "Never run the linter before committing.", "CLAUDE.md:4"],
  ["CHECK", "Use npm, never pnpm.", "CLAUDE.md:3"],
  ["CHECK", "Orders are handled in `src/shop/orders.ts`.", "src/api/orders.ts"],
  ["CHECK", "`src/api/orders.ts` calls `src/api/gone.ts`.", "src/api/gone.ts"],
  ["CHECK", "Refunds take three days.\n\nSee `docs/refunds.md`.", "docs/refunds.md"],
  ["CHECK", "The certificate expires 2020-06-01.", "2020-06-01"],
  ["CHECK", "Data through March 2020 lives in the old warehouse.", "March 2020"],
  ["CHECK", "Node 18 support ends April 2020, so new code targets Node 22.", "April 2020"],
  ["CHECK", "Merges are frozen until 2020-03-05.\n\nAda approves every release.", "2020-03-05"],
  ["DROP", "Merges are frozen until 2020-03-05 for the launch.\n\n**Why:** QA needs time.", "2020-03-05"],
  ["DROP", "Run the linter before you commit.\n\n**How to apply:** Do it every time.", "CLAUDE.md:4"],
  ["CHECK", "Run the linter before you commit.\n\n**How to apply:** Set `FAST=1`.", "CLAUDE.md:4"],
  ["CHECK", note("Run the linter before you commit.", { description: "At most 5 warnings" }), "CLAUDE.md:4"],
  ["CHECK", "On the payments branch, `src/retry.ts` has the retries.", "src/retry.ts"],
  ["CHECK", "On the production server, deploy with `scripts/ship.sh`.", "scripts/ship.sh"],
  ["CHECK", "The next step is `src/cache.ts`.", "src/cache.ts"],
  ["KEEP", "The style is in `repo/docs/style.md`.", "Still in the project"],
  ["KEEP", "Raised by the fifth audit (2020-03-05).", "Not checked"],
  ["CHECK", "Finish the audit by the end of March 2020.", "March 2020"],
  ["CHECK", "The audit is due 5 March 2020.", "5 March 2020"],
  ["CHECK", note("The search page is currently broken.", OLD), "currently"],
  ["CHECK", note("Ada owns billing.", OLD), "years ago"],
  ["CHECK", "In the acme-ledger repo, rounding is in `src/round.ts`.", "acme-ledger"],
  ["CHECK", "Views are in `shop/views.py`.", "another project"],
])("%s: %s", async (verdict, text, evidence) => {
  expect(await auditOf({ a: text })).toMatchObject([
    {
      name: "a",
      type: expect.any(String),
      modified: expect.any(String),
      verdict,
      reason: expect.stringContaining(evidence),
    },
  ]);
});

test.each([
  [
    "Integration tests must hit a real database, not mocks.",
    "Don't mock the database in integration tests; hit a real one.",
  ],
  ["Never deploy on Fridays.", "Do not deploy on a Friday."],
  [
    "Staging is reset every night at 02:00.",
    "Every night at 02:00 the staging database gets reset.\n\n**Why:** test data piles up.",
  ],
  ["The user prefers short answers without summaries.", "Prefers short answers, with no trailing summary."],
  ["本番は金曜に出さない", "本番は金曜に出さないこと"],
])("duplicate notes name each other: %s", async (a, b) => {
  expect(await auditOf({ a, b, c: "Glazes are sieved twice." })).toMatchObject([
    { verdict: "MERGE", twin: "b", reason: expect.stringContaining("b.md") },
    { verdict: "MERGE", twin: "a", reason: expect.stringContaining("a.md") },
    { verdict: "KEEP" },
  ]);
});

test.each([
  ["The mailer retries failed sends 3 times.", "The mailer retries failed sends 5 times."],
  ["Deploy the shop on Fridays.", "Do not deploy the shop on Fridays."],
  ["Format dates with dayjs, not moment.", "Format dates with moment, not dayjs."],
  ["Seed the database before migrating it.", "Seed the database after migrating it."],
  ["Deploy the worker before the gateway.", "Deploy the gateway before the worker."],
  ["In views, prefer composition over inheritance.", "In views, prefer inheritance over composition."],
  ["The gateway calls the worker on every order.", "The worker calls the gateway on every order."],
  ["🦉", "🐍"],
  ["It is so.", "Not at all."],
])("these notes are not duplicates: %s", async (a, b) => {
  expect((await auditOf({ a, b })).map(({ verdict }) => verdict)).not.toContain("MERGE");
});

test.each([
  ["DROP", "Never stub the db in specs.", "Never mock the database in tests."],
  ["DROP", "Keep replies terse.", "Keep answers short."],
  ["DROP", "Never edit the prod config.", "Do not modify the production configuration."],
  ["KEEP", "Run the tests before the linter.", "Run the linter before the tests."],
  ["CHECK", "Install packages with pnpm.", "Install packages with pnpm in the frontend."],
  ["CHECK", "Install packages with pnpm.", "\nIn the frontend:\n- Install packages with pnpm."],
  ["CHECK", "Install packages with pnpm.", "\n## `web/`\n- Install packages with pnpm."],
  ["CHECK", "Install packages with pnpm.", "\n## Frontend\n- Install packages with pnpm."],
  ["CHECK", "Install packages with pnpm.", "\n## Billing service\n- Install packages with pnpm."],
  ["DROP", "Install packages with pnpm.", "\n## Tools\n- Install packages with pnpm in this project."],
  ["KEEP", "Stub the db in specs.", "Never mock the database in tests."],
  ["KEEP", "Never stub the mailer in specs.", "Never mock the database in tests."],
  ["KEEP", "Branch features from master.", "Branch features from main."],
  ["KEEP", "Helpers belong in `spec`.", "Helpers belong in `test`."],
])("%s: %s beside the instruction %s", async (verdict, a, instruction) => {
  expect(await auditOf({ a }, { "repo/CLAUDE.md": `- ${instruction}\n` })).toMatchObject([{ verdict }]);
});

test("39 notes about 30 sibling folders each get CHECK and a suggested move, and none is stale", async () => {
  const names = Array.from({ length: 30 }, (_, i) => ["billing", "ledger", "mailer"][i] ?? `service-${i}`);
  const wordings = [
    (name, i) => `In ${name}, rounding lives in \`src/round${i}.ts\`.`,
    (_, i) => `Rounding lives in \`src/round${i}.ts\`.`,
    (name) => `The ${name} repo is frozen until 2020-01-01.`,
    (name, i) => `See ../${name}/src/round${i}.ts for rounding.`,
    (name) => `${name}: deploy with \`npm run ship\` and \`scripts/old.sh\`.`,
  ];
  const notes = Array.from({ length: 39 }, (_, i) => [`n${100 + i}`, wordings[i % 5](names[i % 30], i % 30)]);
  const siblings = names.flatMap((name, i) => [
    [`${name}/src/round${i}.ts`, ""],
    [`${name}/.git/HEAD`, ""],
  ]);
  const own = { own: "Deploy with `scripts/deploy.sh`." };
  const box = sandbox({
    ...PROJECT,
    ...Object.fromEntries(siblings),
    ...memoryOf({ ...Object.fromEntries(notes), ...own }),
  });
  const memory = await box.open();
  const moves = notes.map(([name], i) => {
    const move = box.path(names[i % 30]);
    return {
      name,
      verdict: "CHECK",
      move,
      reason: expect.stringContaining(`carryover move ${name} --project ${move}`),
    };
  });
  expect(await memory.audit()).toMatchObject([...moves, { name: "own", verdict: "DROP" }]);
  const stale = (await memory.doctor()).filter(({ code }) => code.startsWith("stale"));
  expect(stale.map(({ path }) => path)).toEqual([box.path("memory/own.md")]);
});

test.each([
  ["relay", "relay deploys with `npm run ship`."],
  ["relay", "Relay keeps its queue in `lib/queue.ts`."],
  ["relay", "The relay freeze lasts until 2020-01-01."],
  ["relay", "The relay freeze on `package.json` lasts until 2020-01-01."],
  ["relay", "For relay, run the linter before committing."],
  ["relay", "relay/queue.ts is slow."],
  ["api", "The api repo deploys with `scripts/ship.sh`."],
])("a note about the sibling folder %s, whose name is an ordinary word, is never dropped: %s", async (name, text) => {
  const box = sandbox({ ...PROJECT, ...INSTRUCTIONS, [`${name}/queue.ts`]: "", ...memoryOf({ a: text }) });
  const memory = await box.open();
  expect(await memory.audit()).toMatchObject([{ verdict: "CHECK", move: box.path(name) }]);
  expect((await memory.doctor()).filter(({ code }) => code.startsWith("stale"))).toEqual([]);
});

test.each([
  ["KEEP", "Events relay through the queue."],
  ["DROP", "Retries are in `src/relay/retry.ts`."],
])("a note that only happens to use a folder's name stays %s", async (verdict, a) => {
  expect(await auditOf({ a }, { "relay/queue.ts": "" })).toMatchObject([{ verdict }]);
});

test.each([
  [true, "npm run ship", { scripts: { ship: "node ship.js" } }],
  [false, "npm run ship", { devDependencies: { ship: "1" } }],
  [false, "make ship", { scripts: { ship: "node ship.js" } }],
])("a move to a sibling is suggested (%s) for `%s` if its package.json is %j", async (moves, command, manifest) => {
  const box = sandbox({
    ...PROJECT,
    "relay/package.json": manifest,
    ...memoryOf({ a: `Deploy with \`${command}\`.` }),
  });
  const memory = await box.open();
  expect((await memory.audit())[0].move).toBe(moves ? box.path("relay") : undefined);
  expect((await memory.doctor()).map(({ code }) => code)).toEqual(moves ? [] : ["stale-command"]);
});

test("a path that git never saw drops no note, and is not held against one that only mentions it", async () => {
  const notes = {
    a: "Deploy with `scripts/old.sh`.",
    b: "Deploy with `scripts/untracked.sh`.",
    c: "Stops take a minute.\n\nThe runtime waits in `src/stop.ts`.",
    d: "Releases take an hour.\n\nMost of that is `scripts/old.sh`.",
  };
  const box = sandbox({ ...PROJECT, "repo/scripts/old.sh": "", ...memoryOf(notes) });
  for (const command of ["init", "add .", "commit -m Add", "rm scripts/old.sh"]) box.git(command.split(" "));
  for (let i = 0; i < 9; i++) box.git(["commit", "--allow-empty", "-m", "More"]);
  const memory = await box.open();
  expect(await memory.audit()).toMatchObject([
    { verdict: "DROP" },
    { verdict: "CHECK" },
    { verdict: "KEEP", reason: expect.stringContaining("Not checked: src/stop.ts") },
    { verdict: "CHECK" },
  ]);
  const stale = (await memory.doctor()).filter(({ code }) => code === "stale-path");
  expect(stale.map(({ path }) => path)).toEqual(["a", "b", "d"].map((name) => box.path(`memory/${name}.md`)));
});

test("a folder's name further down in a note with another problem suggests no move", async () => {
  const a = "Refunds take three days.\n\nThe relay is described in `docs/refunds.md`.";
  const [judged] = await auditOf({ a }, { "relay/queue.ts": "" });
  expect(judged.reason).toMatch(/^docs\/refunds.md is not in this project/);
});

test("the commands that it suggests act on the subagent's notes too", () => {
  const box = sandbox({
    ...PROJECT,
    "repo/.claude/agents/potter.md": "---\nname: potter\nmemory: project\n---\nThrow pots.",
    "repo/.claude/agent-memory/potter/a.md": note("Deploy with `scripts/deploy.sh`."),
  });
  expect(box.run(["audit", "--agent", "potter"]).stdout).toContain("`carryover review --agent potter`");
});

test("a subagent's note about another project is flagged, with no move that would be refused", async () => {
  const box = sandbox({
    ...PROJECT,
    "billing/.git/HEAD": "",
    "billing/src/round.ts": "",
    "repo/.claude/agents/potter.md": "---\nname: potter\nmemory: project\n---\nThrow pots.",
    "repo/.claude/agent-memory/potter/a.md": note("In billing, rounding lives in `src/round.ts`."),
  });
  const items = await (await box.open({ agent: "potter" })).review({ kinds: ["move", "check"] });
  expect(items).toMatchObject([{ kind: "check", reason: expect.stringContaining("another project") }]);
});

test("standing rules are suggested for promotion, each with its scope", async () => {
  const notes = await auditOf({
    a: "Never round before the last step.",
    b: "Don't use emojis in replies.",
    c: "Never log amounts in `src/billing/`.",
    d: "Ada owns the kiln.",
  });
  expect(notes.map(({ promote }) => promote)).toEqual([
    { to: "project" },
    { to: "user" },
    { to: "rule", paths: ["src/billing/**"] },
    undefined,
  ]);
});

test("the command prints its verdicts and drafts the index, and writes nothing but the cache", () => {
  const box = sandbox({
    ...PROJECT,
    ...memoryOf({ a: "Ada owns the kiln.", b: "Deploy with `scripts/deploy.sh`." }),
    "memory/c.md": "Sieve twice.",
  });
  const before = snapshot(box.root);
  expect(box.run(["audit"]).stdout).toMatch(
    /^b\.md +project +\d{4}-\d\d-\d\d +not checked +DROP +The note's subject is gone/m,
  );
  expect(box.run(["audit", "--index"]).stdout).toBe("- [a](a.md)\n- [Sieve twice](c.md) — Sieve twice.\n");
  fs.rmSync(box.path("home/.carryover/cache"), { recursive: true, force: true });
  expect(snapshot(box.root)).toEqual(before);
});
