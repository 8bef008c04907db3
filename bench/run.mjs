// usage: npm run bench -- [SUITE…] [--repos FILE]
// FILE lists real repositories as parity cases. Each suite runs in a process of its own.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({ options: { repos: { type: "string" } }, allowPositionals: true });
const folder = path.join(import.meta.dirname, "suites");
const suites = positionals.length > 0 ? positionals : fs.readdirSync(folder).map((file) => path.parse(file).name);
const env = { ...process.env, BENCH_REPOS: values.repos && path.resolve(values.repos), NODE_EXTRA_CA_CERTS: undefined };

console.log(`Node ${process.version}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}`);
for (const suite of suites) {
  console.log(`\n${suite}`);
  const { status } = spawnSync(process.execPath, [path.join(folder, `${suite}.mjs`)], { stdio: "inherit", env });
  if (status !== 0) process.exitCode = 1;
}
