// Installs the package as users do, outside the checkout, and uses each of its parts on the Node that runs this script.
// The last step drives a real client, and so needs what `test:hosts` needs. With `--installers`, it also lints the
// package, tries each way to install it, and removes its Node. That needs micromamba. The git install takes the last commit.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { createScratch } from "../scripts/scratch.mjs";
import { installTool } from "../scripts/tools.mjs";
import { installWithEach } from "./package/installers.mjs";
import { checkRemovedNode } from "./package/removed-node.mjs";

const MAX_MB = 30;
const checkout = path.join(import.meta.dirname, "..");
const scratch = createScratch();
const PATH = [path.dirname(process.execPath), process.env.PATH].join(path.delimiter);
const env = { ...scratch.env, PATH };

// npm keeps the real environment, which says where the registry is.
const npm = (args, cwd) =>
  execFileSync("npm", [...args, "--loglevel=error"], { cwd, env: { ...process.env, PATH }, encoding: "utf8" });
const run = (command, args, cwd = scratch.cwd) => execFileSync(command, args, { cwd, env, encoding: "utf8" });

const USE = `import { CarryoverError, openMemory, type Note } from "carryover";
import * as aiSdk from "carryover/ai-sdk";
import * as anthropic from "carryover/anthropic";
import { postgresStore } from "carryover/postgres";

const memory = await openMemory();
const note: Note = await memory.remember("Fire at cone six");
const [hit] = await memory.search("cone");
// @ts-expect-error: the types are real ones.
await memory.search(6).catch((error) => error instanceof CarryoverError);
await memory.doctor();
await memory.install({ dryRun: true, hosts: ["codex"] });
await memory.close();
console.log(hit?.path === note.path && [aiSdk, anthropic, { postgresStore }].every((part) => Object.keys(part).length > 0));
`;

function installIn(folder, ...specs) {
  scratch.write({ [`${folder}/package.json`]: { type: "module", private: true } });
  npm(["install", "--no-audit", "--no-fund", ...specs], scratch.path(folder));
  return scratch.path(folder);
}

function checkCommands(bin) {
  assert.match(run(bin, ["remember", "Glazes dry overnight"]), /memory|already/i);
  assert.match(run(bin, ["search", "glaze"]), /overnight/);
  assert.match(run(bin, ["--help"]), /Keep healthy/);
}

async function checkPage(bin) {
  const server = spawn(bin, ["ui", "--no-open"], { cwd: scratch.cwd, env, stdio: ["ignore", "pipe", "inherit"] });
  try {
    const [address] = /http:\S+/.exec(await once(server.stdout, "data"));
    const page = await (await fetch(address)).text();
    const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], address));
    assert.match(script.headers.get("content-type"), /javascript/);
  } finally {
    server.kill();
  }
}

function checkLibrary(tarball) {
  const { peerDependencies, devDependencies } = JSON.parse(
    fs.readFileSync(path.join(checkout, "package.json"), "utf8"),
  );
  const peers = [...Object.keys(peerDependencies), "@types/node", "@types/pg"].map(
    (name) => `${name}@${devDependencies[name]}`,
  );
  const app = installIn("app", tarball, ...peers);
  scratch.write({ "app/use.ts": USE });
  const flags = ["--strict", "--module", "nodenext", "--target", "es2022", "--types", "node", "--skipLibCheck"];
  run(path.join(checkout, "node_modules/.bin/tsc"), ["use.ts", ...flags], app);
  assert.equal(run(process.execPath, ["use.js"], app), "true\n");
}

const installGlobally = (tarball, prefix) =>
  npm(["install", "--global", "--ignore-scripts", "--prefer-offline", "--prefix", prefix, tarball], scratch.root);

async function checkInstallers(tarball) {
  run(installTool("publint@0.3.25", "publint"), ["run", "--strict", tarball]);
  run(installTool("@arethetypeswrong/cli@0.18.6", "attw"), [tarball, "--profile", "esm-only"]);
  for (const bin of installWithEach(scratch, tarball)) checkCommands(bin);
  checkCommands(path.join(installIn("from-git", `git+${pathToFileURL(checkout)}`), "node_modules/.bin/carryover"));
  await checkRemovedNode((prefix) => installGlobally(tarball, prefix));
}

try {
  const tarball = scratch.path(
    npm(["pack", "--silent", "--pack-destination", scratch.root], checkout).trim().split("\n").at(-1),
  );
  installGlobally(tarball, scratch.path("global"));
  const megabytes = Number.parseInt(run("du", ["-sk", scratch.path("global")]), 10) / 1000;
  assert.ok(megabytes < MAX_MB, `It takes ${megabytes} MB.`);
  const installed = scratch.path("global/lib/node_modules/carryover");
  for (const [page] of fs.readFileSync(path.join(installed, "README.md"), "utf8").matchAll(/(?<=\]\()docs\/[\w./-]+/g))
    assert.ok(fs.existsSync(path.join(installed, page)), `The package lacks ${page}.`);
  const bin = scratch.path("global/bin/carryover");
  checkCommands(bin);
  await checkPage(bin);
  checkLibrary(tarball);
  if (process.argv.includes("--installers")) await checkInstallers(tarball);
  const hosts = ["scripts/test-hosts.mjs", "hosts.test", "-t", "claude-code gets each thing once"];
  execFileSync(process.execPath, hosts, {
    cwd: checkout,
    env: { ...process.env, PATH, CHECKED_CLI: fs.realpathSync(bin) },
    stdio: "inherit",
  });
  console.log(`The package works on Node ${process.version}, and takes ${megabytes.toFixed(1)} MB installed.`);
} finally {
  scratch.remove();
}
