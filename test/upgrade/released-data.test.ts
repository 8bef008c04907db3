// What users stored with any release must open, whole, in this one. Each test writes its data with the release itself.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { RELEASES, releaseFolder } from "../../scripts/releases.mjs";
import { postgresStore } from "../../src/adapters/postgres.ts";
import { openMemory } from "../../src/index.ts";
import { pglitePool } from "../postgres/pglite.ts";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { addSession } from "../support/transcripts.ts";

const DAY_MS = 86_400_000;
const RELEASED_HOSTS = ["claude-code", "codex", "gemini", "opencode"];
/** The first release took this for ordinary text. */
const SECRET = "q7Zr2LmX9vTb4KpWc8NsYd3H";
const LINE_WITH_SECRET = `os.environ["API_KEY"] = "${SECRET}"`;

const namesOf = (notes) => notes.map(({ name }) => name).sort();
const summaryOf = (changes) =>
  changes.map(({ id, action, files }) => [id, action, files.map(({ kind, path }) => [kind, path])]);

describe.each(Object.keys(RELEASES))("data written by %s", (version) => {
  const dist = path.join(releaseFolder(version), "dist");
  const pool = pglitePool();

  /** Runs a command of the release with `--json`, and returns what it printed. */
  const released = (box, ...args) =>
    JSON.parse(
      execFileSync(process.execPath, [path.join(dist, "cli.js"), ...args, "--json"], {
        cwd: box.cwd,
        env: box.env,
        encoding: "utf8",
        stdio: "pipe",
      }),
    );

  /** Archives a session, and then deletes its transcript as Claude Code's clean-up would. */
  function archiveOldSession(box, steps) {
    const at = new Date(Date.now() - 60 * DAY_MS);
    const session = addSession(box, steps, { at });
    fs.utimesSync(session.path, at, at);
    released(box, "archive", "on");
    fs.rmSync(session.path);
    return session;
  }

  test("notes and their history are all there, and every change can be undone", () => {
    const box = sandbox({ "repo/CLAUDE.md": "# Kiln\r\n" });
    for (const name of ["glaze", "clay", "cone"]) released(box, "remember", `About ${name}`, "--name", name);
    released(box, "remember", "About glaze, and its mixing", "--name", "glaze");
    released(box, "forget", "clay");
    released(box, "promote", "cone", "--to", "project");
    const [notes, history] = [released(box, "notes"), released(box, "history")];
    expect(history).toHaveLength(6);

    expect(box.json(["notes"])).toMatchObject(notes);
    expect(summaryOf(box.json(["history"]))).toEqual(summaryOf(history));
    for (let n = 0; n < 3; n++) box.json(["undo"]);
    expect(namesOf(box.json(["notes"]))).toEqual(["clay", "cone", "glaze"]);
    expect(box.read("memory/glaze.md")).not.toContain("mixing");
    expect(box.read("repo/CLAUDE.md")).toBe("# Kiln\r\n");
    for (let n = 0; n < 3; n++) box.json(["undo"]);
    expect(box.json(["notes"])).toEqual([]);
  });

  test.each(["kept", "deleted"])("every session and turn is found once, with the old cache %s", (cache) => {
    const box = sandbox();
    const live = RELEASED_HOSTS.map((host) => addSession(box, [`Why does ${host} warp?`, "It dried fast."], { host }));
    const archived = archiveOldSession(box, ["Which cone for porcelain?", "Cone ten.", { run: "make fire" }]);
    const purged = addSession(box, ["Forget the invoice", "Done."], { host: "codex" });
    released(box, "purge", "--session", purged.id, "--yes");
    released(box, "archive", "--keep", "400");
    const ids = [...live, archived].map(({ id }) => id);
    const before = ids.map((id) => released(box, "sessions", id));
    if (cache === "deleted") fs.rmSync(box.path("home/.carryover/cache"), { recursive: true });

    expect(box.json(["archive", "on"])).toMatchObject({ on: true, sessions: 5, limit: { days: 400 } });
    const listed = box.json(["sessions"]).map(({ sessionId }) => sessionId);
    expect(listed.sort()).toEqual(ids.toSorted());
    for (const { sessionId, host, title, turns } of before) {
      expect(box.json(["sessions", sessionId])).toMatchObject({ host, title, turns });
    }
    expect(box.json(["search", "porcelain"], { env: { CLAUDECODE: "1" } })).toMatchObject([{ sessionId: archived.id }]);
  });

  test("trust and rejected proposals still hold", () => {
    const box = sandbox({ "shared.md": "Shared rules\n", "memory/MEMORY.md": "- [Gone](gone.md)\n" });
    box.link("repo/CLAUDE.md", box.path("shared.md"));
    released(box, "trust");
    expect(released(box, "review", "--reject", "fix", "--yes").rejected).toHaveLength(1);

    const instructions = box.json(["context"]).files.find(({ scope }) => scope === "project");
    expect(instructions.content).toContain("Shared rules");
    expect(instructions.untrusted).toBeUndefined();
    expect(box.json(["review"])).toEqual([]);
    expect(box.json(["review", "--all"])).toMatchObject([{ kind: "fix", settled: true }]);
  });

  test("a secret that the release stored is masked in the archive, the history and the cache", () => {
    const box = sandbox();
    const { id } = archiveOldSession(box, [`The pyrometer needs ${LINE_WITH_SECRET}`, "Noted."]);
    released(box, "remember", `The thermocouple needs\n\n${LINE_WITH_SECRET}`, "--name", "probe");
    released(box, "search", "thermocouple");
    released(box, "forget", "probe");
    const filesWithSecret = () =>
      Object.entries(snapshot(box.path("home/.carryover"))).flatMap(([name, bytes]) =>
        bytes.includes(SECRET) ? name : [],
      );
    expect(filesWithSecret()).not.toEqual([]);

    const shown = JSON.stringify(
      [["search", "pyrometer"], ["sessions", id], ["history"]].map((args) => box.json(args)),
    );
    expect(shown).toMatch(/pyrometer needs.*thermocouple needs/);
    expect(shown).not.toContain(SECRET);
    expect(filesWithSecret()).toEqual([]);
  });

  test.each(["name", "origin", "first commit"])("a sync branch that is known by its %s goes on", (knownBy) => {
    const [upgraded, notUpgraded, fresh] = [sandbox(), sandbox(), sandbox()];
    const remote = upgraded.path("remote.git");
    upgraded.git(["init", "-q", "--bare", remote]);
    for (const box of [upgraded, notUpgraded, fresh]) {
      const date = "2026-01-01T00:00:00Z";
      box.git(["commit", "-qm", "Start", "--allow-empty"], {
        env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
      });
      if (knownBy === "origin") box.git(["remote", "add", "origin", "git@example.com:pottery/kiln.git"]);
    }
    const connect = ["sync", remote, ...(knownBy === "name" ? ["--name", "kiln"] : [])];
    for (const name of ["glaze", "clay"]) released(upgraded, "remember", `About ${name}`, "--name", name);
    released(upgraded, ...connect);
    released(notUpgraded, ...connect);
    const branches = () => upgraded.git(["--git-dir", remote, "branch", "--format=%(refname:short)"]).trim();
    const branch = branches();
    released(upgraded, "forget", "clay");
    released(notUpgraded, "remember", "About cone", "--name", "cone");
    released(notUpgraded, "sync");

    upgraded.json(["sync"]);
    released(notUpgraded, "sync");
    // A first commit alone joins nothing, so a new machine names that branch.
    fresh.json(knownBy === "first commit" ? [...connect, "--name", branch.replace("carryover/", "")] : connect);
    expect(namesOf(upgraded.json(["notes"]))).toEqual(["cone", "glaze"]);
    for (const box of [notUpgraded, fresh]) expect(snapshot(box.memoryDir)).toEqual(snapshot(upgraded.memoryDir));
    expect(branches()).toBe(branch);
  });

  test("a Postgres schema keeps each namespace's notes and history", async () => {
    const old = { ...(await import(`${dist}/index.js`)), ...(await import(`${dist}/postgres.js`)) };
    const tenants = [{ namespace: "acme" }, { namespace: "acme", agent: "reviewer" }, { namespace: "工房" }];
    const written = [];
    for (const { namespace, agent } of tenants) {
      const memory = await old.openMemory({ store: old.postgresStore(pool, { namespace }), agent, env: {} });
      await memory.remember(`Glaze of ${namespace} ${agent}`, { name: "glaze" });
      await memory.remember("Porcelain needs cone ten", { name: "cone" });
      await memory.remember(`The probe needs\n\n${LINE_WITH_SECRET}`, { name: "probe" });
      await memory.forget("probe");
      await memory.forget("cone");
      written.push({ note: await memory.note("glaze"), history: await memory.history() });
      await memory.close();
    }

    for (const [i, { namespace, agent }] of tenants.entries()) {
      const memory = await openMemory({ store: postgresStore(pool, { namespace }), agent, env: {} });
      expect(await memory.note("glaze")).toMatchObject(written[i].note);
      const history = await memory.history();
      expect(summaryOf(history)).toEqual(summaryOf(written[i].history));
      expect(JSON.stringify(history)).not.toContain(SECRET);
      await memory.undo();
      expect(namesOf(await memory.search("porcelain"))).toEqual(["cone"]);
      await memory.close();
    }
  });

  test("a rejected review item stays rejected until it is reopened", async () => {
    const box = sandbox();
    released(box, "remember", "The audit is due 2020-03-05.");
    const [{ id }] = released(box, "review");
    released(box, "review", "--reject", id, "--yes");
    const memory = await box.open();
    expect(await memory.review()).toEqual([]);
    await memory.reopen(id);
    expect([await memory.review(), released(box, "review")]).toMatchObject([[{ id }], [{ id }]]);
  });
});
