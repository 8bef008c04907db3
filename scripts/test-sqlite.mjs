// Tests both SQLite libraries: libsql on Node 20, and `node:sqlite` on later versions, each against the other.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { CLI } from "./scratch.mjs";
import { installNode } from "./tools.mjs";

const PROJECTS = ["--project=main", "--project=pglite", "--project=slow"];
const DRIVER = ["test/sqlite/"];
const STORE_AND_CACHE = [
  "test/changes/",
  "test/search/cache.test.ts",
  "test/notes/history-secrets.test.ts",
  "test/hosts/opencode.test.ts",
  "test/hosts/cursor.test.ts",
];
/** 22.13 is the first with `node:sqlite`, and lacks parts of it. */
const RUNS = [
  { version: "20", other: "26", files: [...DRIVER, ...STORE_AND_CACHE] },
  { version: "22.13", other: "20", files: DRIVER },
  { version: "24", other: "20", files: DRIVER },
  { version: "26", other: "20", files: [...DRIVER, ...STORE_AND_CACHE] },
];

const findNode = (version) => (process.version.startsWith(`v${version}.`) ? process.execPath : installNode(version));

for (const [index, { version, other, files }] of RUNS.entries()) {
  const node = findNode(version);
  console.log(`Node ${version}, against Node ${other}`);
  const PATH = [path.dirname(node), process.env.PATH].join(path.delimiter);
  // `npm test` and `test:slow` have already covered the store and the cache on the running Node.
  const chosen = node === process.execPath ? DRIVER : files;
  execFileSync(node, ["node_modules/vitest/vitest.mjs", "run", ...PROJECTS, ...chosen], {
    // At most the first run builds.
    env: { ...process.env, PATH, OTHER_NODE: findNode(other), CHECKED_CLI: index > 0 ? CLI : process.env.CHECKED_CLI },
    stdio: "inherit",
  });
}
