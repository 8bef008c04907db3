import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { addSession, HOST_NAMES } from "../support/transcripts.ts";
import { HISTORIES } from "./histories.ts";

const daysAgo = (days) => Date.now() - days * 86_400_000;

/** One session for each message, oldest first, in which the message answers the agent's work. */
function say(box, messages, options = {}) {
  return messages.map((text, i) =>
    addSession(box, ["Carry on", "Done.", text, "Understood."], { at: daysAgo(20 - i), ...options }),
  );
}

async function learnt(messages, files = {}) {
  const box = sandbox(files);
  say(box, messages);
  return (await box.open()).learn();
}

const TWICE = ["Always use pnpm, not npm", "No, we use pnpm here"];

test("proposes what was said in two sessions, with its evidence, until it is written down", async () => {
  const box = sandbox();
  const sessions = say(box, TWICE);
  expect(box.json(["learn"])).toMatchObject([
    {
      text: "Always use pnpm, not npm.",
      scope: "project",
      evidence: sessions.map(({ id }, i) => ({ sessionId: id, uuid: `${id}-2`, text: TWICE[i] })),
    },
  ]);
  expect(box.run(["learn"]).stdout).toContain("You said so in 2 sessions");
  await (await box.open()).instruct("Always use pnpm, not npm.", { to: "project" });
  expect(box.run(["learn"]).stdout).toContain("Nothing to propose");
});

test("reads the sessions of every host", async () => {
  const box = sandbox();
  for (const host of HOST_NAMES) say(box, ["Never force-push a shared branch"], { host });
  expect(await (await box.open()).learn()).toMatchObject([{ sessions: HOST_NAMES.length }]);
});

test.each([
  ["a routine", "run the tests again"],
  ["a one-off", "Don't touch the importer for now"],
  ["a choice for one job", "Use the staging dump for this report"],
  ["a wish", "I'd like to improve the parser's error messages"],
  ["a complaint", "The export always fails on Mondays"],
  ["a question", "Should we always pin versions?"],
  ["a pasted log", "warning: never use eval in a handler"],
  ["pasted code", "Why this:\n```\n// Never call this twice\n```"],
  ["a quotation", "> Never call render twice"],
  ["a script's prompt", "You are a reviewer. Never approve untested code."],
])("%s is not a rule, however often it is repeated", async (_, text) => {
  expect(await learnt([text, text, text])).toEqual([]);
});

test.each([
  ["an appeal to precedent", "Queues get a dead-letter topic", "Give it a dead-letter topic like the others"],
  ["a mild objection", "Uploads should be scanned for viruses", "The virus scan on uploads is missing"],
  ["a name that contains a word of time", "Never call date.today", "We don't call date.today"],
  ["a wish that is a ban", "I never want to see wildcard imports", "Avoid wildcard imports"],
  ["a change that is told twice", "From now on, forget Grunt. Vite builds it", "We dropped Grunt, Vite builds it"],
])("finds a rule in %s", async (_, ...messages) => {
  expect(await learnt(messages)).toMatchObject([{ sessions: 2 }]);
});

test("a routine request is not evidence for a rule on the same subject", async () => {
  expect(await learnt(["Every migration needs rollback tests", "rerun the migration tests"])).toEqual([]);
});

test("repeats within one session, or in a fork of it, count once", async () => {
  const box = sandbox();
  const steps = TWICE.map((user, i) => ({ user, uuid: `message-${i}` }));
  for (const _ of ["first", "fork"]) addSession(box, steps);
  expect(await (await box.open()).learn()).toEqual([]);
});

test.each([
  "repo/AGENTS.md",
  "home/.claude/CLAUDE.md",
  "repo/.claude/rules/tools.md",
  "repo/web/CLAUDE.md",
  "memory/a.md",
])("what %s says is not proposed", async (file) => {
  expect(await learnt(TWICE, { [file]: "# Tools\r\n\r\n- Install with pnpm,\r\n  never with npm.\r\n" })).toEqual([]);
});

test("an instruction is proposed if the written one says the opposite", async () => {
  const messages = ["Use spaces, not tabs", "Always spaces, never tabs"];
  expect(await learnt(messages, { "repo/CLAUDE.md": "Use tabs, not spaces.\n" })).toHaveLength(1);
});

test("a newer instruction replaces the one that it reverses", async () => {
  const old = ["Always squash when merging", "We squash every merge"];
  const change = "From now on, never squash when merging";
  expect(await learnt([...old, change])).toEqual([]);
  const [proposal, ...others] = await learnt([...old, change, "Don't squash merges"]);
  expect([proposal.text, proposal.evidence.length, others]).toEqual(["Never squash when merging.", 2, []]);
});

test.each([
  [{ scope: "user" }, ["I prefer short answers", "Keep your answers brief"]],
  [
    { scope: "rule", paths: ["src/api/**"] },
    ["In src/api, always validate input", "Never skip input validation in `src/api/`"],
  ],
  [{ scope: "project" }, ["Handlers always go in src/api", "Always put handlers under src/api/"]],
])("gives the scope %j", async (placement, messages) => {
  expect(await learnt(messages, { "repo/src/api/a.ts": "" })).toMatchObject([placement]);
});

test("a habit across projects is the user's, and another project's rule is not proposed here", async () => {
  const box = sandbox();
  say(box, [TWICE[0]]);
  say(box, [TWICE[1], "Never mock the database", "Don't mock the database"], { cwd: box.path("other") });
  const memory = await box.open();
  expect(await memory.learn()).toMatchObject([{ scope: "user", text: expect.stringContaining("pnpm") }]);
  expect(await memory.learn({ allProjects: false })).toEqual([]);
});

test("finds most rules of whole histories, and little else", async () => {
  const total = { rules: 0, proposed: 0, right: 0 };
  for (const { instructions, sessions } of Object.values(HISTORIES)) {
    const box = sandbox({ "repo/CLAUDE.md": instructions });
    const ruleOf = new Map();
    for (const [i, line] of sessions.trim().split(/\n\s*/).entries()) {
      const turns = line.split(" | ");
      const { id } = addSession(
        box,
        turns.map((turn) => turn.replace(/^[A-Z]: /, "")),
        { at: daysAgo(20 - i) },
      );
      for (const [n, turn] of turns.entries()) if (/^[A-Z]: /.test(turn)) ruleOf.set(`${id}-${n}`, turn[0]);
    }
    const proposals = await (await box.open()).learn();
    const cited = proposals.map(({ evidence }) =>
      [...new Set(evidence.map(({ uuid }) => ruleOf.get(uuid) ?? "none"))].join(),
    );
    total.rules += new Set(ruleOf.values()).size;
    total.proposed += proposals.length;
    total.right += new Set(cited.filter((rules) => rules.length === 1)).size;
  }
  expect(total.right / total.rules).toBeGreaterThan(0.75);
  expect(total.right / total.proposed).toBeGreaterThan(0.9);
});
