#!/usr/bin/env node
// The command line runs on every prompt, so it starts in the quickest way that Node 20 has: as CommonJS chunks, with the
// code that V8 compiled for the same command last time. That cache lies in the package, and is skipped where the package
// cannot be written. A static import of even a built-in module would cost 2 ms here.
import type { Script } from "node:vm";

/** Set by the build. V8 checks only the length of cached code's source, so each chunk has a hash in its name. */
declare const MAIN_CHUNK: string;

const { createRequire } = process.getBuiltinModule?.("node:module") ?? (await import("node:module"));
const require = createRequire(import.meta.url);
const fs: typeof import("node:fs") = require("node:fs");
const vm: typeof import("node:vm") = require("node:vm");

const dist = require("node:path").dirname(require("node:url").fileURLToPath(import.meta.url));
const command = process.argv.slice(2).find((arg) => /^[a-z]+$/.test(arg)) ?? "";
// V8 takes code only from the same release with the same flags.
const engine = [process.version, process.platform, process.arch, process.execArgv, process.env.NODE_OPTIONS].join("-");
const cacheDir = `${dist}/.cache/${engine.replace(/[^\w.]+/g, "-").slice(0, 120)}/${command}`;
const modules = new Map<string, { exports: unknown }>();
const uncached = new Map<string, Script>();

function cachedCode(id: string): Buffer | undefined {
  try {
    return fs.readFileSync(`${cacheDir}/${id}`);
  } catch {
    return undefined;
  }
}

function load(id: string): unknown {
  if (!id.startsWith("./")) return require(id);
  const known = modules.get(id);
  if (known) return known.exports;
  const module = { exports: {} };
  modules.set(id, module);
  const filename = `${dist}/cli/${id.slice(2)}`;
  const source = `(function (exports, require, module, __filename) {${fs.readFileSync(filename, "utf8")}\n})`;
  const script = new vm.Script(source, { filename, cachedData: cachedCode(id) });
  if (script.cachedDataRejected !== false) uncached.set(id, script);
  script.runInThisContext()(module.exports, load, module, filename);
  return module.exports;
}

process.on("exit", (code) => {
  if (code === 2 || uncached.size === 0) return;
  const partial = `${cacheDir}/${process.pid}.partial`;
  try {
    fs.mkdirSync(cacheDir, { recursive: true });
    for (const [id, script] of uncached) {
      fs.writeFileSync(partial, script.createCachedData(), { flush: true });
      fs.renameSync(partial, `${cacheDir}/${id}`);
    }
  } catch {
    if (fs.existsSync(partial)) fs.unlinkSync(partial);
  }
});

load(MAIN_CHUNK);
