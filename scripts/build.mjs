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
      entryFileNames: "[name]-[hash].cjs",
      chunkFileNames: "[name]-[hash].cjs",
    },
  }),
]);
const main = bundles[1].output.find((chunk) => chunk.isEntry).fileName;
await build({
  platform: "node",
  input: "src/cli/launcher.ts",
  transform: { define: { MAIN_CHUNK: JSON.stringify(`./${main}`) } },
  output: { file: "dist/cli.js" },
});
fs.chmodSync("dist/cli.js", 0o755);
writeNotices(bundles, "dist/THIRD-PARTY-NOTICES.txt");
