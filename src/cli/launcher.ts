#!/usr/bin/env node
// The hook runs on every prompt, so start-up time matters. This launcher loads the program as CommonJS chunks and
// reuses the code that V8 compiled the last time the same command ran. The cache is inside the package, and is skipped
// if the package is read-only. Compared with a plain `require`, this saves about a fifth of the CPU time of the prompt
// hook and of `context`. It is CommonJS itself, since Node's loader of ES modules would add another tenth.
import type { Script } from "node:vm";

/** Set by the build. V8 checks only the length of cached code's source, so each chunk has a hash in its name. */
declare const MAIN_CHUNK: string;

const fs: typeof import("node:fs") = require("node:fs");
const vm: typeof import("node:vm") = require("node:vm");
const { crc32 }: typeof import("node:zlib") = require("node:zlib");

const dist = __dirname;
const command = process.argv.slice(2).find((arg) => /^[a-z]+$/.test(arg)) ?? "";

// A version manager may select an old Node for one project. Of what carryover needs, this function came last.
if (!process.getBuiltinModule) {
  console.error(`carryover: Node ${process.versions.node} is too old.\nUse Node 20.19, or 22.3 or later.`);
  process.exit(command === "hook" ? 0 : 2);
}

// V8 only accepts cached code from the same release with the same flags.
const engine = [process.version, process.platform, process.arch, process.execArgv, process.env.NODE_OPTIONS].join("-");
const cacheDir = `${dist}/.cache/${engine.replace(/[^\w.]+/g, "-").slice(0, 120)}/${command}`;
const CHECKSUM_BYTES = 10;
const modules = new Map<string, { exports: unknown }>();
const keptSources = new Map<string, Buffer>();
const uncached = new Map<string, Script>();

/** V8 runs cached code without verifying it, and crashes if it is damaged. So each file ends with this checksum. */
const checksum = (id: string, code: Buffer): string => `${crc32(code, crc32(id))}`.padStart(CHECKSUM_BYTES);

function cachedCode(id: string): Buffer | undefined {
  try {
    const file = fs.readFileSync(`${cacheDir}/${id}`);
    const code = file.subarray(0, -CHECKSUM_BYTES);
    return file.toString("latin1", code.length) === checksum(id, code) ? code : undefined;
  } catch {
    return undefined;
  }
}

function load(id: string): unknown {
  if (!id.startsWith("./")) return require(id);
  const known = modules.get(id);
  if (known) return known.exports;
  const module = { exports: {} };
  const filename = `${dist}/cli/${id.slice(2)}`;
  const code = keptSources.get(id) ?? fs.readFileSync(filename, "utf8");
  modules.set(id, module);
  const source = `(function (exports, require, module, __filename) {${code}\n})`;
  const script = new vm.Script(source, { filename, cachedData: cachedCode(id) });
  if (script.cachedDataRejected !== false) uncached.set(id, script);
  script.runInThisContext()(module.exports, load, module, filename);
  return module.exports;
}

// A server asks for this, since an upgrade deletes the chunks that it has not loaded yet.
process.once("carryover:keep-code", () => {
  for (const name of fs.readdirSync(`${dist}/cli`))
    if (!modules.has(`./${name}`)) keptSources.set(`./${name}`, fs.readFileSync(`${dist}/cli/${name}`));
});

process.on("exit", (code) => {
  // A package that was removed or replaced in the meantime must not get these files.
  if (code === 2 || uncached.size === 0 || !fs.existsSync(`${dist}/cli/${MAIN_CHUNK}`)) return;
  const tempFile = `${cacheDir}/${process.pid}.partial`;
  try {
    fs.mkdirSync(cacheDir, { recursive: true });
    for (const [id, script] of uncached) {
      const data = script.createCachedData();
      fs.writeFileSync(tempFile, Buffer.concat([data, Buffer.from(checksum(id, data))]));
      fs.renameSync(tempFile, `${cacheDir}/${id}`);
    }
  } catch {
    if (fs.existsSync(tempFile)) fs.unlinkSync(tempFile);
  }
});

load(MAIN_CHUNK);
