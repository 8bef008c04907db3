import fc from "fast-check";
import { expect, test } from "vitest";
import { memoryOf, note, PROJECT, TOKEN } from "../doctor/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { addSession } from "../support/transcripts.ts";
import { comparable } from "./support.ts";

/** A project with one item of each kind. */
function untidy() {
  const box = sandbox({
    ...PROJECT,
    "repo/CLAUDE.md": "# Kiln\n",
    "glaze-lab/.git/HEAD": "",
    ...memoryOf({
      clock: "Integration tests need the fake clock.\n\n**Why:** firings take hours.",
      "clock-again": "The fake clock is needed by integration tests.",
      deploy: "Deploy with `scripts/deploy.sh`.",
      audit: "The audit is due 2020-03-05.",
      lab: "The glaze-lab repo builds slowly.",
      rounding: "Never round before the last step.",
      links: "Ada wrote about [timers](clock-again.md).",
    }),
    "memory/stray.md": "Sieve twice.",
  });
  addSession(box, ["From now on, always sign commits with GPG."]);
  addSession(box, ["I told you before: always sign commits with GPG."], { host: "codex" });
  return box;
}

const filesOf = (box) => [snapshot(box.cwd), snapshot(box.path("home/.claude"))];
const itemOf = async (memory, kind) => (await memory.review()).find((item) => item.kind === kind);

test("approving everything is one change, which one undo reverts", async () => {
  const box = untidy();
  const [memory, before] = [await box.open(), filesOf(box)];
  const queue = await memory.review();
  expect(queue.map(({ kind }) => kind)).toEqual(["fix", "drop", "merge", "move", "learn", "promote", "check"]);
  expect(JSON.parse(JSON.stringify(queue))).toEqual(box.json(["review"]));
  expect(await memory.countWaiting()).toBe(4);
  expect(filesOf(box)).toEqual(before);

  await memory.decide(queue.map(({ id }) => ({ id, action: "approve" })));
  expect((await memory.notes()).map(({ name }) => name).sort()).toEqual(["audit", "clock", "links", "stray"]);
  expect((await memory.note("clock")).body).toContain("The fake clock is needed by integration tests.");
  expect((await memory.note("links")).body).toContain("[timers](clock.md)");
  expect(await (await box.open({ cwd: "glaze-lab" })).notes()).toMatchObject([{ name: "lab" }]);
  expect((await memory.context()).files.map(({ content }) => content).join()).toMatch(
    /GPG.*Never round|Never round.*GPG/s,
  );
  expect([await memory.doctor(), await memory.review(), await memory.countWaiting()]).toEqual([[], [], 0]);

  await memory.undo();
  expect(filesOf(box)).toEqual(before);
});

test("the preview of each item is the change that approving it makes, and writes nothing", async () => {
  const box = untidy();
  const [memory, before] = [await box.open(), filesOf(box)];
  const queue = await memory.review();
  const edited = queue.flatMap(({ id, text, scope }) =>
    text ? { id, text: "Wedge the clay.", scope: scope && "local" } : [],
  );
  const approvals = [...queue.map(({ id }) => ({ id })), ...edited];
  const previews = await memory.preview(approvals);
  expect(filesOf(box)).toEqual(before);
  for (const [i, approval] of approvals.entries()) {
    const { change } = await memory.decide([{ ...approval, action: "approve" }]);
    expect(comparable(previews[i].diff)).toEqual(comparable(change ? (await memory.history())[0].files : []));
    await (change ? memory.undo(change) : memory.reopen(approval.id));
  }
});

test("a preview reports a refusal for that item alone", async () => {
  const memory = await untidy().open();
  const [{ id }, drop] = [await itemOf(memory, "learn"), await itemOf(memory, "drop")];
  const previews = await memory.preview([{ id, text: `The token is ${TOKEN}` }, { id: "fix-0" }, { id: drop.id }]);
  expect(previews.map(({ error }) => error?.code)).toEqual(["secret", "conflict", undefined]);
  expect(JSON.stringify(previews)).not.toContain(TOKEN);
});

test("a reworded proposal is back in the queue for as long as its approval is undone", async () => {
  const box = untidy();
  const memory = await box.open();
  const item = await itemOf(memory, "learn");
  const { change } = await memory.decide([{ id: item.id, action: "approve", text: "Use the team's key." }]);
  for (const _ of [1, 2]) {
    expect(await itemOf(memory, "learn")).toBeUndefined();
    const undo = box.json(["undo", change]).change;
    expect(await itemOf(memory, "learn")).toEqual(item);
    await memory.undo(undo.id);
  }
});

test("a decision may change the text and the scope", async () => {
  const box = untidy();
  const memory = await box.open();
  await memory.decide([
    {
      id: (await itemOf(memory, "learn")).id,
      action: "approve",
      text: "Seal each change.",
      scope: "rule",
      paths: ["src/**"],
    },
    { id: (await itemOf(memory, "promote")).id, action: "approve", scope: "user" },
    { id: (await itemOf(memory, "check")).id, action: "approve", text: "The audit passed." },
  ]);
  expect(box.read("repo/.claude/rules/src.md")).toContain("- Seal each change.");
  expect(box.read("home/.claude/CLAUDE.md")).toBe("- Never round before the last step.\n");
  expect((await memory.note("audit")).body).toBe("The audit passed.\n");
  expect((await memory.review()).map(({ kind }) => kind)).toEqual(["fix", "drop", "merge", "move"]);
});

test("a rejection changes nothing, and is remembered until the note changes", async () => {
  const box = untidy();
  const [memory, before] = [await box.open(), filesOf(box)];
  const queue = await memory.review();
  await memory.decide(queue.map(({ id }) => ({ id, action: "reject" })));
  expect(filesOf(box)).toEqual(before);
  addSession(box, ["Again: always sign your commits with GPG!"], { cwd: box.path("glaze-lab") });
  expect([box.json(["review"]), await memory.countWaiting()]).toEqual([[], 0]);
  expect(await memory.review({ all: true })).toHaveLength(queue.length);
  box.write({ "memory/deploy.md": note("Ship with `scripts/ship.sh`.") });
  expect(await memory.review()).toMatchObject([{ kind: "drop" }]);
});

test("if one decision cannot be carried out, none is", async () => {
  const box = untidy();
  const memory = await box.open();
  const [fix, drop, merge] = (await memory.review()).map(({ id }) => ({ id, action: "approve" }));
  box.write({ "memory/deploy.md": note("Deploy with `scripts/deploy.sh`, and tell Ada.") });
  const before = filesOf(box);
  for (const [bad, code] of [
    [drop, "conflict"],
    [{ ...merge, text: TOKEN }, "secret"],
    [{ ...merge, text: " " }, "bad-input"],
    [{ ...merge, scope: "user" }, "bad-input"],
    [{ ...merge, action: "maybe" }, "bad-input"],
  ])
    await expect(memory.decide([fix, bad])).rejects.toMatchObject({ code });
  expect(filesOf(box)).toEqual(before);
});

test("a whole kind is approved by flag, once that is confirmed", () => {
  const box = untidy();
  const before = filesOf(box);
  expect(box.run(["review", "--approve", "drop"]).status).toBe(2);
  expect(box.run(["review", "--approve", "everything", "--yes"]).stderr).toContain("neither a kind");
  expect(box.json(["review", "--approve", "drop", "--dry-run"])).toMatchObject([{ kind: "drop" }]);
  expect(filesOf(box)).toEqual(before);
  expect(box.json(["review", "--approve", "drop,fix", "--reject", "merge", "--yes"])).toMatchObject({
    approved: [{ kind: "fix" }, { kind: "drop" }],
    rejected: [{ kind: "merge" }],
  });
  expect([box.exists("memory/deploy.md"), box.exists("memory/clock-again.md")]).toEqual([false, true]);
});

test("a merge loses no line of any duplicate, and leaves its note reachable", async () => {
  const extra = fc.constantFrom("**Why:** it is so.", "```\nrun\n\nrun\n```", "- it\n- is", "日本");
  const twin = fc.record({
    extra,
    listed: fc.boolean(),
    eol: fc.constantFrom("\n", "\r\n"),
    field: fc.constantFrom("", "owner: ops\n"),
  });
  const property = fc.asyncProperty(fc.array(twin, { minLength: 2, maxLength: 4 }), async (twins) => {
    const box = sandbox(
      { "memory/MEMORY.md": twins.map(({ listed }, i) => (listed ? `- [T](t${i}.md)\n` : "")).join("") },
      { git: false },
    );
    const texts = twins.map(
      ({ extra, field }, i) =>
        `---\ndescription: Wording ${i}\n${field}---\nIntegration tests need the slow fake kiln clock${"!".repeat(i)}\n\n${extra}\n`,
    );
    box.write(Object.fromEntries(texts.map((text, i) => [`memory/t${i}.md`, text.replaceAll("\n", twins[i].eol)])));
    const memory = await box.open();
    await memory.decide([{ id: (await itemOf(memory, "merge")).id, action: "approve" }]);
    const [merged, ...others] = await memory.notes();
    const { text } = await memory.note(merged.name);
    for (const line of texts.join("").split("\n")) expect(text).toContain(line.replace("description: ", ""));
    expect([others, await memory.doctor()]).toEqual([[], []]);
  });
  await fc.assert(property, { seed: 6, numRuns: 15 });
});

test("text with a fault in it is repaired before it is offered", async () => {
  const box = sandbox(memoryOf({ a: note("Never round\u200b early.", { description: "Rounding" }) }));
  const memory = await box.open();
  for (const kind of ["fix", "promote"]) {
    const queue = await memory.review();
    expect(queue).toMatchObject([{ kind }]);
    await memory.decide([{ id: queue[0].id, action: "approve" }]);
  }
  expect(box.read("repo/CLAUDE.md")).toBe("- Never round early.\n");
});

test("a merge keeps a paragraph that is only the start of another", async () => {
  const point = "Integration tests need the fake clock, the seeded database and the local mail server running.";
  const memory = await sandbox(
    memoryOf({ a: `${point}\n\nAsk the admins first`, b: `${point}\n\nAsk the admin` }),
  ).open();
  expect((await itemOf(memory, "merge")).text).toMatch(/Ask the admins first\n\nAsk the admin$/);
});

test("a decision with an id or a scope of the wrong kind is bad input", async () => {
  const memory = await untidy().open();
  const { id } = await itemOf(memory, "learn");
  for (const edits of [{ id: 5 }, { id, scope: 5 }, { id, scope: "constructor" }])
    await expect(memory.decide([{ ...edits, action: "approve" }])).rejects.toMatchObject({ code: "bad-input" });
});

test("an undo that is done does not fail because the decisions cannot be read", async () => {
  const box = untidy();
  const [memory, before] = [await box.open(), filesOf(box)];
  const { change } = await memory.decide([{ id: (await itemOf(memory, "drop")).id, action: "approve" }]);
  box.write({ "home/.carryover/review.json": "{" });
  expect((await memory.undo()).undone.id).toBe(change);
  expect(filesOf(box)).toEqual(before);
});
