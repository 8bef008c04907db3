import fs from "node:fs";
import { expect, test } from "vitest";
import { postgresStore } from "../../src/adapters/postgres.ts";
import { pglitePool } from "../postgres/pglite.ts";
import { sandbox } from "../support/sandbox.ts";
import { call } from "./support.ts";

const pool = pglitePool();

test("workers with no home share a memory in Postgres, and leave nothing on disk", async () => {
  const box = sandbox({}, { git: false });
  const worker = async (namespace, agent) => {
    const memory = await box.open({ store: postgresStore(pool, { namespace }), agent, env: { HOME: undefined } });
    return memory.startSession();
  };
  await call(await worker("kiln"), "remember", { text: "Glaze tests need the fake kiln clock" });
  const [session, stranger] = [await worker("kiln"), await worker("oven")];
  expect(session.system).toContain("kiln clock");
  expect((await session.prompt("Why do the glaze tests need a fake clock?")).context).toContain("kiln clock");
  expect((await call(session, "memory", { command: "view", path: "/memories" })).content).toContain("glaze-tests");
  expect((await call(stranger, "search", { query: "glaze" })).content).toMatch(/^Nothing matches/);
  expect((await worker("kiln", "reviewer")).system).not.toContain("kiln clock");
  expect(fs.readdirSync(box.root, { recursive: true })).toEqual(["home", "repo"]);
});
