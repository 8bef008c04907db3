// Builds dist/: the library and its adapters as ES modules, and the command line.
import fs from "node:fs";
import path from "node:path";
import { build } from "rolldown";
import { dynamicImportVarsPlugin, importGlobPlugin } from "rolldown/experimental";
import { writeNotices } from "./notices.mjs";

process.chdir(path.join(import.meta.dirname, ".."));
const manifest = JSON.parse(fs.readFileSync("package.json", "utf8"));
const installed = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
const isInstalled = (id) => installed.some((name) => id === name || id.startsWith(`${name}/`));

/** `{ name: path }` for each source file directly in `dir`. */
function entriesIn(dir) {
  const names = fs.existsSync(dir) ? fs.readdirSync(dir).filter((name) => name.endsWith(".ts")) : [];
  return Object.fromEntries(names.map((name) => [path.parse(name).name, `${dir}/${name}`]));
}

// Node starts CommonJS several milliseconds sooner than ES modules, and the command line runs on every prompt.
const LAUNCHER = `#!/usr/bin/env node
const { createRequire } = process.getBuiltinModule?.("node:module") ?? (await import("node:module"));
createRequire(import.meta.url)("./cli/main.cjs");
`;

const shared = { platform: "node", resolve: { mainFields: ["module", "main"] }, transform: { target: "node20" } };
fs.rmSync("dist", { recursive: true, force: true });
const bundles = await Promise.all([
  build({
    ...shared,
    input: { index: "src/index.ts", ...entriesIn("src/adapters") },
    external: isInstalled,
    output: { dir: "dist", chunkFileNames: "lib/[name]-[hash].js" },
  }),
  build({
    ...shared,
    input: { main: "src/cli/main.ts" },
    plugins: [dynamicImportVarsPlugin(), importGlobPlugin()],
    output: {
      dir: "dist/cli",
      format: "cjs",
      dynamicImportInCjs: false,
      minify: true,
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name]-[hash].cjs",
    },
  }),
]);
fs.writeFileSync("dist/cli.js", LAUNCHER, { mode: 0o755 });
writeNotices(bundles, "dist/THIRD-PARTY-NOTICES.txt");
