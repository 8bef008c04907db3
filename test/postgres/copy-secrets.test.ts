import { expect, test } from "vitest";
import { postgresStore } from "../../src/adapters/postgres.ts";
import { sandbox } from "../support/sandbox.ts";
import { pglitePool } from "./pglite.ts";

const pool = pglitePool();
const VALUE = "q7xv2kz9wj4mr8tb5hn3";

test("a copy contains no secret of a note, in its text, its name, the index or the history", async () => {
  const name = `db-password-${VALUE}`;
  const box = sandbox({ "memory/MEMORY.md": "", "memory/plain.md": "Glaze twice\n" });
  const memory = await box.open();
  await memory.remember("Invoices are numbered per year");
  box.write({
    [`memory/${name}.md`]: `Staging uses DB_PASSWORD=${VALUE}\n`,
    "memory/MEMORY.md": `- [Staging](${name}.md)\n`,
  });
  await memory.tend();
  const store = postgresStore(pool, { namespace: "acme" });
  expect((await memory.copyTo({ store })).masked).toEqual([box.path(`memory/${name}.md`)]);

  const files = await pool.query("SELECT path, convert_from(content, 'UTF8') AS text FROM carryover_files");
  const changes = await pool.query("SELECT * FROM carryover_changes");
  const stored = JSON.stringify([files.rows, changes.rows]);
  expect(stored).toContain("Staging uses DB_PASSWORD=[masked]");
  expect(stored).not.toContain(VALUE);
  const copy = await box.open({ store });
  expect((await copy.doctor()).map(({ code }) => code)).not.toContain("dead-link");
  expect(JSON.stringify(await copy.history())).not.toContain(VALUE);
  expect(box.read(`memory/${name}.md`)).toContain(VALUE);
});
