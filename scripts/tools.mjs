// Programs that only some checks need. They are large, so `npm ci` leaves them out and each is installed on first use.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

/** Under Wine, `node_modules` is above the copy of the tests, so it is found through a package. */
const TOOLS = path.join(createRequire(import.meta.url).resolve("vitest/package.json"), "../../.cache/tools");

/** The agent clients, at the versions that carryover is tested against. */
export const CLIENTS = {
  claude: "@anthropic-ai/claude-code@2.1.358",
  codex: "@openai/codex@0.177.4",
  gemini: "@google/gemini-cli@0.72.0",
  opencode: "opencode-ai@1.19.5",
  copilot: "@github/copilot@1.0.102",
  qwen: "@qwen-code/qwen-code@0.24.4",
  pi: "@earendil-works/pi-coding-agent@1.11.0",
};

/** These clients need a newer Node than carryover does. They also work without their install scripts. */
const NEWER_NODE = { clients: ["copilot", "qwen", "pi"], major: 22, minor: 19 };

/** Returns the cache folder `name`. Unless an earlier run finished filling it, `fill` is called to create it. */
export function installOnce(name, fill) {
  const dir = path.join(TOOLS, name.replace(/\W+/g, "-"));
  const done = path.join(dir, "installed");
  if (!fs.existsSync(done)) {
    fs.rmSync(dir, { recursive: true, force: true });
    fs.mkdirSync(TOOLS, { recursive: true });
    fill(dir);
    fs.writeFileSync(done, "");
  }
  return dir;
}

/** Installs `spec`, a package at an exact version, and returns the path of its command `bin`. */
export function installTool(spec, bin, env = process.env) {
  const installed = installOnce(spec, (dir) => {
    fs.mkdirSync(dir);
    fs.writeFileSync(path.join(dir, "package.json"), "{}");
    execFileSync("npm", ["install", "--no-audit", "--no-fund", "--loglevel=error", spec], {
      cwd: dir,
      env,
      stdio: ["ignore", 2, 2],
    });
  });
  return path.join(installed, "node_modules/.bin", bin);
}

/** Installs a package from conda-forge in the folder `name`, and returns that folder. */
export function installFromConda(name, spec, ...options) {
  return installOnce(name, (dir) => {
    const source = ["--override-channels", "--channel", "conda-forge", ...options, spec];
    const { error, status } = spawnSync("micromamba", ["create", "--quiet", "--yes", "--prefix", dir, ...source], {
      stdio: ["ignore", 2, 2],
    });
    if (status !== 0)
      throw new Error(`This needs ${spec}, and micromamba ${error ? "is not on the PATH" : "could not install it"}.`);
  });
}

/** Returns a Node that is new enough for every client: the running one, or else conda-forge's. */
function installNewerNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if ((major - NEWER_NODE.major || minor - NEWER_NODE.minor) >= 0) return process.execPath;
  return installNode(NEWER_NODE.major);
}

/**
 * Installs a client and returns the path of its command. For one that needs a newer Node, that is a script which names
 * the Node. The PATH is left alone, so that carryover's hooks still run on the Node that is being tested.
 */
export function installClient(name) {
  if (!NEWER_NODE.clients.includes(name)) return installTool(CLIENTS[name], name);
  const node = installNewerNode();
  const bin = installTool(CLIENTS[name], name, { ...process.env, npm_config_ignore_scripts: "true" });
  const command = `${bin}-on-newer-node`;
  const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const script = `#!/bin/sh\nexec ${quote(node)} ${quote(bin)} "$@"\n`;
  if (!fs.existsSync(command) || fs.readFileSync(command, "utf8") !== script)
    fs.writeFileSync(command, script, { mode: 0o755 });
  return command;
}

/** Returns conda-forge's Node of a version such as `24` or `22.13`. */
export const installNode = (version) =>
  path.join(installFromConda(`nodejs-${version}`, `nodejs=${version}`), "bin/node");
