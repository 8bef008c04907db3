// Programs that only some checks need. They are large, so `npm ci` leaves them out and each is installed on first use.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const TOOLS = path.join(import.meta.dirname, "../node_modules/.cache/tools");

/** The agent clients, at the versions that carryover is tested against. */
export const CLIENTS = {
  claude: "@anthropic-ai/claude-code@2.1.358",
  codex: "@openai/codex@0.177.4",
  gemini: "@google/gemini-cli@0.72.0",
  opencode: "opencode-ai@1.19.5",
};

/** Installs `spec`, a package at an exact version, and returns the path of its command `bin`. */
export function installTool(spec, bin, env = process.env) {
  const dir = path.join(TOOLS, spec.replace(/\W+/g, "-"));
  const done = path.join(dir, "installed");
  if (!fs.existsSync(done)) {
    fs.mkdirSync(dir, { recursive: true });
    fs.writeFileSync(path.join(dir, "package.json"), "{}");
    execFileSync("npm", ["install", "--no-audit", "--no-fund", "--loglevel=error", spec], {
      cwd: dir,
      env,
      stdio: ["ignore", 2, 2],
    });
    fs.writeFileSync(done, "");
  }
  return path.join(dir, "node_modules/.bin", bin);
}

export const installClient = (name) => installTool(CLIENTS[name], name);
