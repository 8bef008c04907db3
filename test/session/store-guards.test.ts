import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { postgresStore } from "../../src/adapters/postgres.ts";
import { openMemory } from "../../src/index.ts";
import { pglitePool } from "../postgres/pglite.ts";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { call, hook, messagesAsText } from "./support.ts";

const pool = pglitePool();
const fresh = (from = pool) => postgresStore(from, { namespace: randomUUID() });
const FILES = { files: true, approve: () => true };
const DENY = { hooks: { PreToolUse: hook('echo "$REASON" >&2; exit 2') } };

describe.each([
  ["on disk", () => undefined],
  ["on a store", fresh],
])("%s", (_, store) => {
  test.each(["managed/managed-settings.json", "home/.claude/settings.json", "repo/.claude/settings.json"])(
    "a hook in %s denies a call, and has the caller's environment",
    async (file) => {
      needs("posix");
      const box = sandbox({ [file]: DENY, "repo/a.txt": "plum" });
      await (await box.open()).setTrust(true);
      const session = await (await box.open({ store: store(), env: { REASON: "frozen" } })).startSession(FILES);
      expect((await call(session, "Read", { file_path: "a.txt" })).content).toContain("hook error: frozen");
    },
  );

  test("an untrusted repository's hook does not run", async () => {
    const box = sandbox({ "repo/.claude/settings.json": DENY, "repo/a.txt": "plum" });
    const session = await (await box.open({ store: store() })).startSession(FILES);
    expect((await call(session, "Read", { file_path: "a.txt" })).content).toContain("plum");
  });

  test.each(["home", "home/work", "."])("the machine's memory and keys cannot be opened from %s", async (cwd) => {
    const hidden = ["home/.claude/projects/other/memory/a.md", "home/.ssh/id", "home/.carryover/x", "home/data/x"];
    const box = sandbox({ "home/.git/HEAD": "", "home/work/a.txt": "plum" });
    for (const file of hidden) box.write({ [file]: "hunter" });
    const memory = await box.open({ store: store(), cwd, env: { CARRYOVER_HOME: box.path("home/data") } });
    const session = await memory.startSession(FILES);
    for (const file of [...hidden, "home/work/a.txt"]) await call(session, "Read", { file_path: box.path(file) });
    expect(messagesAsText(session).match(/hunter|plum/g)).toEqual(["plum"]);
  });

  test("managed instructions load, and excluded ones do not", async () => {
    const box = sandbox({
      "managed/managed-settings.json": { claudeMd: "Follow the policy" },
      "home/.claude/settings.json": { claudeMdExcludes: ["**/CLAUDE.md"] },
      "repo/CLAUDE.md": "Excluded rule",
    });
    const { system } = await (await box.open({ store: store() })).startSession();
    expect(system.match(/Follow the policy|Excluded rule/g)).toEqual(["Follow the policy"]);
  });
});

test.each([{}, { HOME: undefined }])(
  "a session on a store writes and rewinds, and leaves the home alone: %o",
  async (env) => {
    const box = sandbox({ "repo/a.txt": "one" });
    const session = await (await box.open({ store: fresh(), env })).startSession(FILES);
    await session.prompt("Go");
    await call(session, "Write", { file_path: "b.txt", content: "new" });
    await call(session, "Edit", { file_path: "a.txt", old_string: "one", new_string: "two" });
    expect([box.read("repo/a.txt"), box.read("repo/b.txt")]).toEqual(["two", "new"]);
    await session.rewind(session.checkpoints()[0].id);
    expect([box.read("repo/a.txt"), box.exists("repo/b.txt"), fs.readdirSync(box.home)]).toEqual(["one", false, []]);
  },
);

test("a memory folder that the settings put in the project cannot be read by the tenant", async () => {
  const box = sandbox({ "repo/notes/a.md": "hunter" });
  box.write({ "home/.claude/settings.json": { autoMemoryDirectory: box.path("repo/notes") } });
  const session = await (await box.open({ store: fresh() })).startSession(FILES);
  expect((await call(session, "Read", { file_path: "notes/a.md" })).content).toContain("machine's own memory");
});

test("with no working folder, hooks still run, and the store's paths are never treated as paths on disk", async () => {
  needs("posix");
  const box = sandbox({ "managed/managed-settings.json": { hooks: { PreToolUse: hook("exit 2", {}, "remember") } } });
  const memory = await openMemory({ store: fresh(), env: box.env, agent: "reviewer" });
  const session = await memory.startSession({ files: true });
  expect((await call(session, "remember", { text: "Use pnpm" })).content).toContain("hook error");
  expect((await call(session, "Write", { file_path: "a.md", content: "x" })).content).toContain("outside the project");
  await expect(memory.startSession({ transcript: true })).rejects.toMatchObject({ code: "bad-input" });
});

describe("while the database is down", () => {
  async function failing() {
    const outage = { after: Infinity, hit: false };
    const connect = () => {
      if (outage.after-- > 0) return pool.connect();
      outage.hit = true;
      return Promise.reject(new Error("connection refused"));
    };
    const memory = await sandbox().open({ store: fresh({ ...pool, connect }) });
    await memory.remember("The staging database listens on port 5433", { name: "staging" });
    return { memory, outage };
  }

  test.each([
    ...["audit", "doctor", "review", "repair", "draftIndex", "countWaiting", "context", "overview"].map((name) => [
      name,
    ]),
    ...["notes", "history", "startSession", "tend"].map((name) => [name]),
    ...["search", "recall", "why", "note", "openText"].map((name) => [name, "staging"]),
  ])("%s throws, at whichever query it goes down", async (method, ...args) => {
    const { memory, outage } = await failing();
    let failures = 0;
    for (; ; failures++) {
      Object.assign(outage, { after: failures, hit: false });
      const error = await memory[method](...args).then(
        () => undefined,
        (thrown) => thrown,
      );
      expect(error?.code).toBe(outage.hit ? "external" : undefined);
      if (!outage.hit) break;
    }
    expect(failures).toBeGreaterThan(0);
  });

  test("a running session says so, and does not compact without its index", async () => {
    const { memory, outage } = await failing();
    const session = await memory.startSession();
    outage.after = 0;
    expect((await session.prompt("Which port does staging use?")).error).toContain("connection refused");
    expect(await call(session, "search", { query: "staging" })).toMatchObject({ isError: true });
    await expect(session.compact(() => "Summary")).rejects.toMatchObject({ code: "external" });
    expect(session.system).toContain("5433");
  });
});

test("a project under the home folder does not bring the operator's own instructions to a tenant", async () => {
  const box = sandbox({
    "home/.claude/CLAUDE.md": "hunter",
    "home/.claude/rules/a.md": "hunter",
    "home/work/CLAUDE.md": "plum",
  });
  const { system } = await (await box.open({ store: fresh(), cwd: "home/work" })).startSession();
  expect(system.match(/hunter|plum/g)).toEqual(["plum"]);
});

test("a process that an agent started is still recognised as one", async () => {
  const memory = await sandbox().open({ store: fresh(), env: { CLAUDECODE: "1" } });
  await expect(memory.setTrust(true)).rejects.toMatchObject({ code: "forbidden" });
});
