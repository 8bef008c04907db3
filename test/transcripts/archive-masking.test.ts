import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { openDatabase } from "../../src/system/sqlite.ts";
import { copyName } from "../../src/transcripts/archive/files.ts";
import { archivedText, archiveFiles, ownBytes } from "../search/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";

const SECRET = `ghp_${"q7Zk2V".repeat(6)}`;
const at = new Date(Date.now() - 40 * 86_400_000).toISOString();

/** Writes a file as version 1 of the archive had it. */
function addOldCopy(box, session, turns, more = {}) {
  const key = path.join(box.projectDir, `${session}.jsonl`);
  const places = { path: key, top: path.dirname(box.projectDir), configDir: box.path("home/.claude"), cwd: box.cwd };
  const header = { version: 1, key, host: "claude-code", session, project: box.cwd, modifiedMs: Date.parse(at), at };
  const records = [
    { ...header, ...places, cleanupDays: 30, ...more },
    ...turns.map((turn, i) => ({ uuid: `${session}-${i}`, role: "user", at, ...turn })),
  ];
  box.write({
    "home/.carryover/archive.json": { version: 1, on: true, keepDays: null },
    [`home/.carryover/archive/${copyName({ session, key })}`]: records
      .map((one) => `${JSON.stringify(one)}\n`)
      .join(""),
  });
}

function leakyBox() {
  const box = sandbox();
  const turns = [{ text: `deploy with ${SECRET}` }, { role: "assistant", text: "Done.", actions: [`$ gh ${SECRET}`] }];
  addOldCopy(box, "mine", turns, { title: `Token ${SECRET}`, opening: `deploy with ${SECRET.slice(0, 30)}…` });
  addOldCopy(box, "other", turns, { project: box.path("elsewhere") });
  return box;
}

test("an archive of version 1 opens whole, and every project's copies are masked again", () => {
  const box = leakyBox();
  expect(box.json(["search", "deploy"])).toMatchObject([{ sessionId: "mine", title: "Token [masked]" }]);
  expect(ownBytes(box)).not.toContain("q7Zk2V");
  expect(box.json(["sessions", "mine"]).turns).toMatchObject([
    { uuid: "mine-0", text: "deploy with [masked]" },
    { uuid: "mine-1", text: "Done.", actions: ["$ gh [masked]"] },
  ]);
});

test("an old secret is not shown from an archive that cannot be written", () => {
  const { stdout } = leakyBox().runReadOnly(["sessions", "mine", "--json"], "home");
  expect(stdout).toContain("deploy with [masked]");
  expect(stdout).not.toContain("q7Zk2V");
});

test("a secret that was masked only in part is masked from the transcript, and its turn is not doubled", () => {
  const box = sandbox();
  const { id } = addSession(box, [`use ${SECRET} now`, "Done."], { at });
  addOldCopy(box, id, [{ text: "use [masked]Zk2V now" }]);
  expect(box.json(["sessions", id]).turns.map(({ text }) => text)).toEqual(["use [masked] now", "Done."]);
  expect(ownBytes(box)).not.toContain("Zk2V");
});

test("a long copy is masked and indexed in steps, within a budget", async () => {
  const box = sandbox();
  const turns = Array.from({ length: 400 }, (_, i) => ({ text: `turn${i} ${SECRET} ${"glaze kiln ".repeat(100)}` }));
  addOldCopy(box, "long", turns);
  const memory = await box.open();
  await memory.catchUp({ budgetMs: 0 });
  expect(archivedText(box)).toContain(SECRET);
  for (let calls = 0; calls < 12; calls++) await memory.catchUp({ budgetMs: 0 });
  expect(archiveFiles(box)).toHaveLength(1);
  expect(ownBytes(box)).not.toContain("q7Zk2V");
  expect(ownBytes(box).match(/turn399 /g)).toHaveLength(2);
  expect((await memory.session("long")).turns.map(({ text }) => text)).toEqual(
    turns.map(({ text }) => text.replace(SECRET, "[masked]")),
  );
});

test("opening either cache discards both if older rules masked them", () => {
  const box = sandbox({ "memory/a.md": "glaze" });
  box.json(["search", "glaze"]);
  for (const name of ["notes", "sessions"]) {
    const database = openDatabase(box.path(`home/.carryover/cache/${name}.db`));
    const [{ user_version: format }] = database.all("PRAGMA user_version");
    database.exec(`INSERT INTO digests VALUES ('old', '[]', '${SECRET}'); PRAGMA user_version = ${format - 1}`);
    database.close();
  }
  expect(box.json(["search", "glaze", "--in", "notes"])).toHaveLength(1);
  expect(ownBytes(box)).not.toContain("q7Zk2V");
  expect(fs.readdirSync(box.path("home/.carryover/cache"))).toEqual(["notes.db"]);
});
