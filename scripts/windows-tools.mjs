// What the tests for Windows need besides Wine. Each function installs on first use, and returns a folder.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { installFromConda, installOnce } from "./tools.mjs";

const NODE_VERSION = process.env.WINDOWS_NODE ?? "20.20.0";
const checkout = path.join(import.meta.dirname, "..");

/** The options with which npm installs for Windows. */
export const FOR_WINDOWS = ["--os=win32", "--cpu=x64", "--ignore-scripts", "--no-audit", "--no-fund"];

export const installWindowsNode = () =>
  installFromConda(`windows-node-${NODE_VERSION}`, `nodejs=${NODE_VERSION}`, "--platform=win-64", "--no-deps");

export const installPowerShell = () => path.join(installFromConda("powershell", "powershell"), "bin");

/** Installs Vitest and the other dependencies, with the Windows builds of their native parts. */
export function installWindowsDependencies() {
  const hash = createHash("sha256").update(fs.readFileSync(path.join(checkout, "package-lock.json")));
  return installOnce(`windows-modules-${hash.digest("hex").slice(0, 12)}`, (dir) => {
    for (const name of ["package.json", "package-lock.json"])
      fs.cpSync(path.join(checkout, name), path.join(dir, name));
    execFileSync("npm", ["ci", ...FOR_WINDOWS, "--loglevel=error"], { cwd: dir, stdio: ["ignore", 2, 2] });
  });
}
