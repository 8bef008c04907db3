// The docs' examples, run. Those that need a model or a server are programs in examples/, with tests of their own.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openSample } from "../../scripts/sample.mjs";
import { CLI } from "../../scripts/scratch.mjs";
import { listOptions } from "../../src/cli/arguments.ts";
import { COMMAND_NAMES, loadCommand } from "../../src/cli/command-list.ts";
import { needs } from "../support/needs.ts";

const ROOT = path.join(import.meta.dirname, "../..");
const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...fs
    .readdirSync(path.join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

const read = (page) => fs.readFileSync(path.join(ROOT, page), "utf8");
const blocks = (page, language) =>
  Array.from(read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms")), ([, code]) => code);

function sample() {
  const scratch = openSample();
  onTestFinished(scratch.remove);
  scratch.link("repo/node_modules/carryover", ROOT);
  scratch.link("bin/carryover", CLI);
  const place = {
    cwd: scratch.cwd,
    env: { ...scratch.env, PATH: `${scratch.path("bin")}:${scratch.env.PATH}` },
    encoding: "utf8",
    stdio: "pipe",
  };
  return (command, ...args) => execFileSync(command, args, place);
}

test.each([
  ["README.md", /Saved 1 memory/],
  ["docs/commands.md", /Undid/],
])("the commands in %s run", (page, printed) => {
  needs("posix");
  // Setting up, starting an agent, and what runs until Ctrl-C are left out.
  const script = blocks(page, "sh")
    .join("")
    .replace(/^(npm|git|carryover (install|ui|continue [a-z]+))\b.*/gm, "");
  expect(sample()("sh", "-ec", script)).toMatch(printed);
});

test("the library's example runs", () => {
  const printed = sample()(process.execPath, "--input-type=module", "-e", blocks("docs/library.md", "js")[0]);
  expect(printed).toBe("5 invoices-are-numbered-per-year Invoices are numbered per year\n\n");
});

test.each(PAGES)("%s names only commands and options that exist", async (page) => {
  const lines = [
    ...blocks(page, "sh").flatMap((block) => block.split("\n")),
    ...(read(page).match(/(?<=`)carryover [^`\n]*(?=`)/g) ?? []),
  ];
  for (const [, name, rest] of lines.flatMap((line) => [...line.matchAll(/^carryover ([a-z]+)([^#]*)/g)])) {
    expect(COMMAND_NAMES).toContain(name);
    const known = Object.keys(listOptions(await loadCommand(name)));
    expect(known, name).toEqual(expect.arrayContaining(rest.match(/(?<= --)[a-z-]+/g) ?? []));
  }
});

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  for (const [, file, anchor] of read(page)
    .replace(/```.*?```|`[^`\n]*`/gs, "")
    .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
    const target = file ? path.join(path.dirname(page), file) : page;
    expect(fs.existsSync(path.join(ROOT, target)), target).toBe(true);
    if (anchor)
      expect(read(target).toLowerCase().replaceAll("'", "").replaceAll(" ", "-")).toMatch(
        new RegExp(`^#+-${anchor}$`, "m"),
      );
  }
});

test("every command is in the table of commands", () => {
  expect(
    COMMAND_NAMES.filter((name) => name !== "overview" && !new RegExp(`\`${name}[\` ]`).test(read("docs/commands.md"))),
  ).toEqual([]);
});
