import { expect, test } from "vitest";
import { openDatabase } from "../../src/system/sqlite.ts";
import { filesUnder } from "../search/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { noteText } from "../ui/support.ts";
import { open, textOf } from "./support.ts";

test("a view shows progress while its cache is being built, and then its content", async () => {
  const box = sandbox({ "memory/glaze.md": noteText("Glazes", "Cone six.") });
  box.json(["search", "cone"]);
  box.write({ "memory/sweets.md": noteText("Sweets", "Marzipan is in the top drawer.") });
  // A lock on the cache holds the indexing at its first write.
  const caches = filesUnder(box.path("home/.carryover/cache")).map((file) => openDatabase(file));
  for (const cache of caches) cache.exec("BEGIN IMMEDIATE");
  const { page, region } = await open(box, "#/search?q=marzipan");
  const bar = page.getByRole("progressbar", { name: "Indexing notes" });
  await bar.waitFor();
  for (const cache of caches) cache.exec("ROLLBACK");
  await textOf(region("Results")).toContain("top drawer");
  expect(await bar.count()).toBe(0);
});
