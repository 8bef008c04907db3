import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { slug } from "../../scripts/scratch.mjs";
import { MIN_TO_CACHE } from "../../src/notes/facts/cache.ts";
import { REVIEW_KINDS } from "../../src/review/item.ts";
import { note, PROJECT, TOKEN } from "../doctor/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";

const FACTS = "home/.carryover/cache/facts";
const DAY = 86_400_000;
const RULES = ["Always use pnpm, not npm.", "Never put emoji in commit messages.", "Always indent with tabs."];
const BODIES = [
  ...RULES,
  "Always indent with spaces.",
  "Orders are handled in `src/api/orders.ts`.",
  "Refunds are handled in `src/api/refunds.ts`.",
  "Refunds are no longer handled in `src/api/refunds.ts`.",
  "`roundTotal()` is defined in `src/api/orders.ts`.",
  "Run `npm run deploy` last.",
  "The admin listens on port 4000.",
  "The admin listens on port 5000.",
  "Merges are frozen until 2030-03-01.",
  "The billing-api repo is released on Mondays.",
  `The deploy token is ${TOKEN}.`,
];
const feedback = (body) => note(body, { type: "feedback", modified: "2030-01-01T00:00:00Z" });
const filler = (dir) =>
  Object.fromEntries(
    Array.from({ length: MIN_TO_CACHE }, (_, n) => [`${dir}/filler-${n}.md`, `Topic${n}x is calm${n}y.\n`]),
  );

/** Two projects and a history of sessions, each large enough to be cached. */
function largeMachine(files = {}) {
  const box = sandbox({ ...PROJECT, ...filler("memory"), ...files });
  const otherDir = `home/.claude/projects/${slug(box.path("other"))}/memory`;
  box.git(["init", "-q", box.path("other")]);
  box.write({ ...filler(otherDir), "home/.claude.json": { projects: { [box.path("other")]: {} } } });
  for (let n = 0; n < MIN_TO_CACHE; n++) addSession(box, [`Look at ticket ${n}`, "Done."]);
  return { box, otherDir };
}

const say = (box, text) => addSession(box, ["Carry on", "Done.", text, "Understood."]);

/** Adds a turn to the end of a session that `say` began. */
function appendTurn(box, { path: file }, role, text) {
  const last = JSON.parse(box.read(file).trim().split("\n").at(-1));
  const [uuid, timestamp] = [`${last.uuid}+`, new Date(Date.parse(last.timestamp) + DAY).toISOString()];
  const message = { role, content: [{ type: "text", text }] };
  fs.appendFileSync(
    file,
    `${JSON.stringify({ ...last, type: role, parentUuid: last.uuid, uuid, timestamp, message })}\n`,
  );
}

const examine = async (memory) => [await memory.review({ all: true }), await memory.doctor(), await memory.audit()];

function listFactFiles(box) {
  const names = box.exists(FACTS) ? fs.readdirSync(box.path(FACTS), { recursive: true }) : [];
  return names.map((name) => path.join(box.path(FACTS), name)).filter((file) => fs.statSync(file).isFile());
}
const readFacts = (box) => listFactFiles(box).map(box.read).join();

/** The cache is put back afterwards, so that it keeps whatever the earlier steps left in it. */
async function examineUncached(box, memory) {
  fs.renameSync(box.path(FACTS), box.path("home/kept"));
  box.write({ [FACTS]: "A file in its place stops the cache from being used." });
  const result = await examine(memory);
  fs.rmSync(box.path(FACTS));
  fs.renameSync(box.path("home/kept"), box.path(FACTS));
  return result;
}

test.each([1, 2])("after random edits of every input, cached results equal uncached ones (seed %i)", async (seed) => {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.parse("2030-02-01") });
  onTestFinished(() => void vi.useRealTimers());
  let state = seed;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state;
  };
  const pick = (list) => list[random() % list.length];
  const { box, otherDir } = largeMachine(
    Object.fromEntries(BODIES.map((body, n) => [`memory/n${n}.md`, feedback(body)])),
  );
  box.write({ [`${otherDir}/rule.md`]: feedback(RULES[1]), "memory/MEMORY.md": "- [One](n0.md)\n" });
  const [running] = ["Always run the linter first", "No, always run the linter first"].map((text) => say(box, text));
  const append = (role, text) => appendTurn(box, running, role, text);
  const memory = await box.open();
  const anyNote = () => `memory/n${random() % BODIES.length}.md`;
  const remove = (name) => fs.rmSync(box.path(name), { force: true, recursive: true });
  const toggle = (name, text) => (box.exists(name) ? remove(name) : box.write({ [name]: text }));
  const edits = {
    note: () => box.write({ [anyNote()]: pick([feedback, String])(pick(BODIES)) }),
    deletedNote: () => remove(anyNote()),
    learnedNote: () => toggle("memory/linter.md", "Always run the linter first.\n"),
    index: () => box.write({ "memory/MEMORY.md": `- [One](${path.basename(anyNote())})\n` }),
    instructions: () => box.write({ "repo/CLAUDE.md": `${"\n".repeat(random() % 4)}- ${pick(RULES)}\n` }),
    settings: () => toggle("repo/.claude/settings.local.json", { claudeMdExcludes: ["**/CLAUDE.md"] }),
    otherProject: () => box.write({ [`${otherDir}/rule.md`]: feedback(pick(RULES)) }),
    sibling: () => (box.exists("billing-api") ? remove("billing-api") : box.write({ "billing-api/README.md": "" })),
    session: () => ["Always", "No, always"].map((start) => say(box, `${start} sign each ${pick(["tag", "commit"])}`)),
    answer: () => append("assistant", "Always is a long time."),
    prompt: () => append("user", `No, from now on ${pick(["never", "do not"])} run the linter first`),
    file: () => toggle("repo/src/api/refunds.ts", "export {};\n"),
    code: () => box.write({ "repo/src/api/orders.ts": `function ${pick(["roundTotal", "total"])}() {}\n` }),
    scripts: () => box.write({ "repo/package.json": { scripts: { [pick(["deploy", "test"])]: "x" } } }),
    commit: () => [box.git(["add", "-A"]), box.git(["commit", "-q", "--allow-empty", "-m", "Work"])],
    date: () => vi.setSystemTime(Date.now() + 40 * DAY),
    rejection: async () => memory.decide([{ id: pick(await memory.review()).id, action: "reject" }]),
    damage: () => fs.truncateSync(pick(listFactFiles(box)), 200),
  };
  const [queue] = await examine(memory);
  expect(queue.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["fix", "check", "global", "learn"]));
  const order = Object.keys(edits).map((name) => ({ name, rank: random() }));
  for (const { name } of order.sort((a, b) => a.rank - b.rank)) {
    await edits[name]();
    expect(await examine(memory), name).toEqual(await examineUncached(box, memory));
    const [kinds, limit, all] = [[pick(REVIEW_KINDS), pick(REVIEW_KINDS)], pick([3, 60, 1000]), pick([true, false])];
    const whole = await memory.review({ all });
    expect(await memory.review({ all, kinds }), name).toEqual(whole.filter(({ kind }) => kinds.includes(kind)));
    expect(await memory.review({ all, limit }), name).toEqual(whole.slice(0, limit));
  }
  expect(readFacts(box)).toContain("src/api/");
  expect(readFacts(box)).not.toContain(TOKEN.slice(4));
});

test("a review of one kind lists what the whole review lists of it", async () => {
  const { box, otherDir } = largeMachine(
    Object.fromEntries(BODIES.map((body, n) => [`memory/n${n}.md`, feedback(body)])),
  );
  box.write(Object.fromEntries(RULES.map((rule, n) => [`${otherDir}/rule${n}.md`, feedback(rule)])));
  const memory = await box.open();
  const whole = await memory.review();
  expect(whole.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["global", "check"]));
  for (const kind of REVIEW_KINDS)
    expect(await memory.review({ kinds: [kind] }), kind).toEqual(whole.filter((item) => item.kind === kind));
  await expect(memory.review({ kinds: ["splits"] })).rejects.toThrow('"splits" is not a kind of review item.');
  await expect(memory.review({ limit: -1 })).rejects.toThrow("0 or more");
});

test("an agent's answer leaves the proposals cached, and the user's next message counts at once", async () => {
  const { box } = largeMachine();
  const [running] = ["Carry on", "No, always sign each tag"].map((text) => say(box, text));
  const memory = await box.open();
  const readCandidates = () =>
    listFactFiles(box)
      .filter((file) => file.endsWith("candidates"))
      .map(box.read);
  expect(await memory.learn()).toEqual([]);
  const before = readCandidates();
  appendTurn(box, running, "assistant", "Always sign each tag");
  expect(await memory.learn()).toEqual([]);
  expect([before.length, readCandidates()]).toEqual([1, before]);
  appendTurn(box, running, "user", "Always sign each tag");
  expect(await memory.learn()).toMatchObject([{ text: "Always sign each tag.", sessions: 2 }]);
});

test("the facts about a note that was deleted by hand go at the next review", async () => {
  const { box } = largeMachine({ "memory/private.md": feedback("The zeppelin lands at noon.") });
  const memory = await box.open();
  await memory.review();
  expect(readFacts(box)).toContain("zeppelin");
  fs.rmSync(box.path("memory/private.md"));
  await memory.review();
  expect(readFacts(box)).not.toContain("zeppelin");
});

test("caching a new folder deletes the facts that have not been written for a month", async () => {
  const { box } = largeMachine();
  box.write({ [`${FACTS}/notes/moved/fields`]: "", [`${FACTS}/notes/in-use/fields`]: "" });
  const longAgo = new Date(Date.now() - 40 * DAY);
  for (const name of ["moved/fields", "moved", "in-use"])
    fs.utimesSync(box.path(`${FACTS}/notes/${name}`), longAgo, longAgo);
  await (await box.open()).doctor();
  expect(["moved", "in-use"].filter((name) => box.exists(`${FACTS}/notes/${name}`))).toEqual(["in-use"]);
});

test("an unchanged memory is not examined again, and a read-only cache is used but never trusted past an edit", async () => {
  const { box } = largeMachine({ "memory/port.md": feedback("Run `npm run deploy` last.") });
  const first = box.json(["review"]);
  const stamps = () => listFactFiles(box).map((file) => fs.statSync(file).mtimeMs);
  const before = stamps();
  expect(before.length).toBeGreaterThan(0);
  expect(box.json(["review"])).toEqual(first);
  expect(stamps()).toEqual(before);
  box.write({ "memory/port.md": feedback("Run `npm run launch` last.") });
  const { stdout } = box.runReadOnly(["review", "--json"], "home");
  expect(stdout).toContain("npm run launch is not in this project");
});

test("facts that were altered, or that another build wrote, are ignored", async () => {
  const { box } = largeMachine({ "memory/run.md": feedback("Run `npm run deploy` last.") });
  const first = box.json(["review"]);
  for (const file of listFactFiles(box)) fs.writeFileSync(file, box.read(file).replaceAll("deploy", "launch"));
  expect(box.json(["review"])).toEqual(first);
  // The library runs from its source here, which counts as another build than the command's.
  const listBuilds = () => listFactFiles(box).map((file) => box.read(file).split(" ", 1)[0]);
  const [commandBuild] = listBuilds();
  expect(await (await box.open()).review()).toEqual(first);
  expect(listBuilds()).not.toContain(commandBuild);
});

test.each([
  ["zeppelin", () => ["forget", "private", "--forever"]],
  ["zeppelin", () => ["purge"]],
  ["marzipan", (id) => ["purge", "--session", id]],
])("erasing removes the cached word %s (%#)", async (word, command) => {
  const { box } = largeMachine({ "memory/private.md": feedback("The zeppelin lands at noon.") });
  const [{ id }] = ["Always use marzipan, not npm", "No, we use marzipan here"].map((text) => say(box, text));
  await (await box.open()).review();
  expect(readFacts(box)).toContain(word);
  expect(box.run([...command(id), "--yes"]).status).toBe(0);
  expect(readFacts(box)).not.toContain(word);
});
