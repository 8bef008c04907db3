import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { openMemory } from "../../dist/index.js";
import { HOSTS } from "../../src/hosts/index.ts";
import { HOST_NAMES } from "../../src/hosts/names.ts";
import { sandbox } from "../support/sandbox.ts";

const HOSTS_DIR = path.join(import.meta.dirname, "../../src/hosts");
/** Preloaded into the command line, this prints the text of each chunk that it reads. */
const PRINT_CHUNKS = `const fs = require("node:fs");
const read = fs.readFileSync;
fs.readFileSync = (file, options) => {
  const content = read(file, options);
  if (/cli.[^/]*\\.cjs$/.test(file) && options === "utf8") fs.appendFileSync(process.env.CHUNK_LOG, content);
  return content;
};`;

test("the list names every host's folder, and each host has its folder's name", () => {
  const folders = fs.readdirSync(HOSTS_DIR).filter((name) => fs.existsSync(path.join(HOSTS_DIR, name, "index.ts")));
  expect(folders.toSorted()).toEqual(HOST_NAMES.toSorted());
  expect(Object.values(HOSTS).map(({ name }) => name)).toEqual(HOST_NAMES);
});

test.each(HOST_NAMES)("the prompt hook of %s loads no other host", (name) => {
  const box = sandbox({ "print-chunks.cjs": PRINT_CHUNKS, "memory/a.md": "Clay arrives on Mondays" });
  const [event] = Object.entries(HOSTS[name].hooks.events).find(([, moment]) => moment === "prompt");
  const input = JSON.stringify({ hook_event_name: event, cwd: box.cwd, prompt: "When does the clay arrive?" });
  // A session's first prompt may bring the start line, for which every host's sessions are listed.
  if (HOSTS[name].hooks.instructions?.at === "prompt") box.run(["hook", name], { input });
  box.run(["hook", name], {
    input,
    env: {
      NODE_OPTIONS: `--require ${JSON.stringify(box.path("print-chunks.cjs"))}`,
      CHUNK_LOG: box.path("chunks.txt"),
    },
  });
  const labels = Array.from(box.read("chunks.txt").matchAll(/label:.([\w ]+).,program:/g), ([, label]) => label);
  expect(labels).toEqual([HOSTS[name].label]);
});

test("the built library installs every host", async () => {
  const { cwd, env } = sandbox();
  const memory = await openMemory({ cwd, env });
  const { hosts } = await memory.install({ hosts: [...HOST_NAMES] });
  await memory.close();
  expect(hosts.filter(({ files }) => files.length > 0).map(({ host }) => host)).toEqual(HOST_NAMES);
});
