// Installs a copy of the clone with each package manager, as the docs say, and then deletes that copy.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { installNode, installTool } from "../../scripts/tools.mjs";

const NPM_VERSIONS = ["10.9.11", "11.19.1", "12.2.3"];
const PNPM_VERSIONS = ["10.34.11", "12.31.0"];
const checkout = path.join(import.meta.dirname, "../..");

const findCommand = (page, pattern) => pattern.exec(fs.readFileSync(path.join(checkout, page), "utf8"))[0];

/** Returns the path of the command that each one installed. */
export function installWithEach(scratch, tarball) {
  const clone = scratch.path("clone");
  const tracked = execFileSync("git", ["ls-files", "-z"], { cwd: checkout, encoding: "utf8" }).split("\0");
  for (const file of tracked.filter(Boolean)) fs.cpSync(path.join(checkout, file), path.join(clone, file));
  // These stand in for `npm ci` and `npm pack`.
  fs.symlinkSync(path.join(checkout, "node_modules"), path.join(clone, "node_modules"));
  fs.copyFileSync(tarball, path.join(clone, path.basename(tarball)));

  function install(name, version, command) {
    const prefix = scratch.path(`${name}-${version}`);
    const bin = path.join(prefix, "bin");
    // npm 12 needs a newer Node than carryover does.
    const programs = [installTool(`${name}@${version}`, name), installNode("26")].map(path.dirname);
    const env = {
      ...process.env,
      PATH: [...programs, bin, process.env.PATH].join(path.delimiter),
      npm_config_prefix: prefix,
      npm_config_prefer_offline: "true",
      // pnpm 10 puts commands in this folder, and later versions in its `bin`.
      PNPM_HOME: version.startsWith("10.") ? bin : prefix,
      XDG_CACHE_HOME: scratch.path("cache"),
      XDG_STATE_HOME: scratch.path("state"),
    };
    execFileSync("sh", ["-c", command], { cwd: clone, env, stdio: "pipe" });
    return path.join(bin, "carryover");
  }

  const withNpm = findCommand("README.md", /^npm install --global .*/m);
  const withPnpm = findCommand("docs/platforms.md", /pnpm add --global [^`\n]*/);
  const commands = [
    ...NPM_VERSIONS.map((version) => install("npm", version, withNpm)),
    ...PNPM_VERSIONS.map((version) => install("pnpm", version, withPnpm)),
  ];
  fs.rmSync(clone, { recursive: true });
  return commands;
}
