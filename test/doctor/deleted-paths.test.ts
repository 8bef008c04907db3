import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { PROJECT } from "./support.ts";

const DELETED = ["src/committed.ts", "src/staged.ts", "src/unstaged.ts", "src/carts/list.ts"];
const TEXT = `Keep \`src/committed.ts\`, \`src/staged.ts\`, \`src/unstaged.ts\` and \`src/carts/\` small.
Its tests go in \`src/thing.test.ts\`.
Keep \`src/rates.ts\` exact.
See \`src/cited.ts\` and [this](src/linked.ts). Totals live in src/located.ts.
- \`src/listed.ts\` - the basket
- \`src/prices.json\` - the cached prices
Terms live in \`legal/docs/terms.md\`.
`;

test("a path that is named in passing is reported only if git's history does not rule it out", async () => {
  const box = sandbox({
    ...PROJECT,
    "repo/CLAUDE.md": TEXT,
    ...Object.fromEntries(DELETED.map((name) => [`repo/${name}`, name])),
  });
  const listStale = async () => (await (await box.open()).doctor()).map(({ target }) => target);
  box.git(["add", "."]);
  box.git(["commit", "-m", "Start"]);
  box.git(["rm", "-r", "src/committed.ts", "src/carts"]);
  box.git(["commit", "-m", "Remove"]);
  expect(await listStale()).toContain("src/thing.test.ts");

  for (let i = 0; i < 8; i++) box.git(["commit", "--allow-empty", "-m", "More"]);
  box.git(["rm", "src/staged.ts"]);
  fs.rmSync(path.join(box.cwd, "src/unstaged.ts"));
  const files = ["committed", "staged", "unstaged", "rates", "cited", "linked", "located", "listed"];
  expect((await listStale()).sort()).toEqual([...files.map((name) => `src/${name}.ts`), "src/carts/"].sort());
});
