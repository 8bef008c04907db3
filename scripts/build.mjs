// Builds dist/: the library and its adapters as ES modules, the command line, and the page of `ui`.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { build } from "rolldown";
import { dynamicImportVarsPlugin, importGlobPlugin } from "rolldown/experimental";
import { writeNotices } from "./notices.mjs";

process.chdir(path.join(import.meta.dirname, ".."));
const manifest = JSON.parse(fs.readFileSync("package.json", "utf8"));
const installed = Object.keys({ ...manifest.optionalDependencies, ...manifest.peerDependencies });
const isInstalled = (id) => installed.some((name) => id === name || id.startsWith(`${name}/`));

/** `{ name: path }` for each source file directly in `dir`. */
function entriesIn(dir) {
  const names = fs.existsSync(dir) ? fs.readdirSync(dir).filter((name) => name.endsWith(".ts")) : [];
  return Object.fromEntries(names.map((name) => [path.parse(name).name, `${dir}/${name}`]));
}

/** For a default import, each CommonJS chunk would copy every export of the built-in module as it loads. */
const requireBuiltIns = {
  name: "require-built-ins",
  transform: {
    filter: { id: /\.ts$/ },
    handler: (code) => code.replace(/^import (\w+) from ("node:\w+");$/gm, "const $1 = /* @__PURE__ */ require($2);"),
  },
};

/** Cached facts are the results of this code, so a build discards those of any other. */
function hashSource() {
  const names = fs.readdirSync("src", { recursive: true }).filter((name) => name.endsWith(".ts"));
  const files = [...names.sort().map((name) => `src/${name}`), "package.json", "package-lock.json"];
  const hash = createHash("sha256");
  for (const file of files.filter(fs.existsSync)) hash.update(fs.readFileSync(file));
  return hash.digest("hex").slice(0, 16);
}

const transform = { target: "node20", define: { BUILD_ID: JSON.stringify(hashSource()) } };
const shared = { platform: "node", resolve: { mainFields: ["module", "main"] }, transform };
fs.rmSync("dist", { recursive: true, force: true });
const bundles = await Promise.all([
  build({
    ...shared,
    input: { index: "src/index.ts", ...entriesIn("src/adapters"), "ui/worker": "src/ui/worker.ts" },
    external: isInstalled,
    plugins: [dynamicImportVarsPlugin(), importGlobPlugin()],
    output: { dir: "dist", chunkFileNames: "lib/[name]-[hash].js" },
  }),
  build({
    ...shared,
    input: { main: "src/cli/main.ts" },
    plugins: [dynamicImportVarsPlugin(), importGlobPlugin(), requireBuiltIns],
    output: {
      dir: "dist/cli",
      format: "cjs",
      dynamicImportInCjs: false,
      minify: true,
      entryFileNames: "[name]-[hash].cjs",
      chunkFileNames: "[name]-[hash].cjs",
    },
  }),
  build({
    platform: "browser",
    input: "src/ui/page/main.tsx",
    // A module of Node's that reaches the page would stop it from loading.
    onLog: (level, log, report) => report(log.code === "UNRESOLVED_IMPORT" ? "error" : level, log),
    output: { file: "dist/ui/page.js", minify: true, codeSplitting: false },
  }),
]);
const styles = fs.readdirSync("src/ui/page/styles").sort();
fs.writeFileSync("dist/ui/page.css", styles.map((name) => fs.readFileSync(`src/ui/page/styles/${name}`)).join("\n"));
fs.copyFileSync("src/ui/page/icon.svg", "dist/ui/icon.svg");
const main = bundles[1].output.find((chunk) => chunk.isEntry).fileName;
await build({
  platform: "node",
  input: "src/cli/launcher.ts",
  transform: { define: { MAIN_CHUNK: JSON.stringify(`./${main}`) } },
  output: { file: "dist/cli.cjs", format: "cjs" },
});
// This path is the package's documented command, and the package's type makes it an ES module.
fs.writeFileSync(
  "dist/cli.js",
  `#!/usr/bin/env node
const { createRequire } = process.getBuiltinModule?.("node:module") ?? (await import("node:module"));
createRequire(import.meta.url)("./cli.cjs");
`,
);
for (const file of ["dist/cli.cjs", "dist/cli.js"]) fs.chmodSync(file, 0o755);
writeNotices(bundles, "dist/THIRD-PARTY-NOTICES.txt");
