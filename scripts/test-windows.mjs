// Runs tests on Windows Node under Wine, against the packed product. Arguments go to Vitest. With `--project main`
// among them, it runs that project instead of the selection in vitest.config.ts.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { FOR_WINDOWS, installPowerShell, installWindowsDependencies, installWindowsNode } from "./windows-tools.mjs";
import { installWine } from "./wine.mjs";

const checkout = path.join(import.meta.dirname, "..");
const npm = (args, cwd) =>
  execFileSync("npm", [...args, "--loglevel=error"], { cwd, encoding: "utf8", stdio: ["ignore", "pipe", 2] });
const copy = (name, dir) => fs.cpSync(path.join(checkout, name), path.join(dir, name), { recursive: true });

/** There is no PowerShell for Wine, so its Linux build runs the hook commands. */
function testInPowerShell() {
  const PATH = [process.env.PATH, installPowerShell()].join(path.delimiter);
  const vitest = ["node_modules/vitest/vitest.mjs", "run", "--project", "windows", "test/windows/shells"];
  const env = { ...process.env, PATH, CHECKED_CLI: path.join(checkout, "dist/cli.js") };
  // The tests skip a shell that does not start.
  execFileSync("pwsh", ["-Version"], { env });
  execFileSync(process.execPath, vitest, { cwd: checkout, env, stdio: "inherit" });
}

const wine = installWine();
const nodeDir = installWindowsNode();
const onDriveC = (file) => path.win32.join("C:", path.relative(wine.driveC, file));

// Node, the product and every test's home are under this folder, whose name has spaces and letters outside ASCII.
const root = fs.mkdtempSync(path.join(wine.driveC, "Prüfung 試験 "));
const tests = fs.mkdtempSync(path.join(installWindowsDependencies(), "run-"));
try {
  fs.cpSync(nodeDir, path.join(root, "node"), { recursive: true });
  fs.mkdirSync(path.join(root, "temp"));
  npm(["run", "build"], checkout);
  const tarball = npm(["pack", "--ignore-scripts", "--pack-destination", root], checkout).trim().split("\n").at(-1);
  npm(["install", "--prefer-offline", "--prefix", root, ...FOR_WINDOWS, path.join(root, tarball)], root);
  for (const name of fs.readdirSync(checkout)) if (!/^\.|^node_modules$/.test(name)) copy(name, tests);
  const args = process.argv.slice(2);
  if (args.length === 0) testInPowerShell();
  const project = args.includes("--project") ? [] : ["--project", "windows"];
  const vitest = ["../node_modules/vitest/vitest.mjs", "run", ...project, ...args];
  process.exitCode = await wine.run([onDriveC(path.join(root, "node/node.exe")), ...vitest], {
    cwd: tests,
    env: {
      CHECKED_CLI: onDriveC(path.join(root, "node_modules/carryover/dist/cli.js")),
      SCRATCH_PARENT: onDriveC(path.join(root, "temp")),
      NO_COLOR: "1",
      WINEPATH: onDriveC(path.join(root, "node")),
    },
  });
} finally {
  for (const dir of [root, tests]) fs.rmSync(dir, { recursive: true, force: true });
}
