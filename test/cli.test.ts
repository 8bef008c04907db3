import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { CLI } from "../scripts/scratch.mjs";
import { COMMAND_NAMES, loadCommand } from "../src/cli/command-list.ts";
import { needs } from "./support/needs.ts";
import { sandbox } from "./support/sandbox.ts";
import { snapshot } from "./support/snapshot.ts";

test.each(["--help", "help"])("%s shows a dozen commands, and says how to see the rest", (arg) => {
  const { stdout } = sandbox().run([arg]);
  expect(stdout).toMatch(/Look\n.*Carry on\n.*Remember\n.*Keep healthy\n.*Set up\n.*`carryover --help --all`/s);
  expect(stdout).not.toContain("Seldom");
  expect(COMMAND_NAMES.filter((name) => stdout.includes(`\n  ${name} `))).toHaveLength(12);
});

test.each(["--help --all", "--all -h", "help --all"])("%s shows every command in its group", (args) => {
  const { stdout } = sandbox().run(args.split(" "));
  expect(stdout).toMatch(/Look\n.*Carry on\n.*Remember\n.*Keep healthy\n.*Set up\n.*Seldom\n/s);
  expect(COMMAND_NAMES.filter((name) => !stdout.includes(`\n  ${name} `))).toEqual([]);
});

test.each(COMMAND_NAMES)("%s has help, and takes -C", async (name) => {
  const { status, stdout } = sandbox({}, { git: false }).run([name, "--help"]);
  expect(status).toBe(0);
  expect(stdout).toContain((await loadCommand(name)).summary);
  expect(stdout).toContain("-C, --directory DIR");
});

test("-C goes before or after the command, and text may start with a dash", () => {
  const box = sandbox();
  box.run(["-C", "../repo", "remember", "--force is banned"], { cwd: "home" });
  expect(box.json(["notes", "-C", box.cwd], { cwd: "home" })).toMatchObject([{ description: "--force is banned" }]);
});

test.each([
  [["remember", "-5"], true],
  [["remember"], false],
  [["search", "kiln", "--in", "pots"], false],
  [["doctor", "--fiks"], false],
])("%j points to the help, and mentions `--` only if the argument could be text", (args, mayBeText) => {
  const { status, stderr } = sandbox().run(args);
  expect([status, stderr.includes(`${args[0]} --help`), stderr.includes("`--`")]).toEqual([2, true, mayBeText]);
});

test("an agent that may not purge one session is not told to purge the project", () => {
  const { status, stderr } = sandbox().run(["purge", "--session", "3f9c01d2"], { env: { CLAUDECODE: "1" } });
  expect([status, stderr.trim().split("\n").at(-1)]).toEqual([2, expect.stringMatching(/^Run the same command/)]);
});

test.each(["context", "why"])("%s says when an added folder is missing", (name) => {
  const box = sandbox({ "here/.keep": "" });
  const args = [name, ...(name === "why" ? ["tabs"] : []), "--add-dir", "../here", "--add-dir", "../typo"];
  expect(box.run(args).stderr).toBe(`--add-dir: ${box.path("typo")} does not exist.\n`);
});

test.each([
  ["a subagent's note", ["remember", "Salt first", "--agent", "head cook"], "repo"],
  ["another project's note", ["remember", "Salt first", "-C", "../repo"], "home"],
  ["a repair in another project", ["doctor", "--fix", "--yes", "--all-projects"], "other"],
])("the undo that is offered for %s works as it is printed", (_, args, cwd) => {
  needs("posix");
  const box = sandbox({
    "repo/.claude/agents/cook.md": "---\nname: head cook\nmemory: user\n---\nCook.",
    "memory/MEMORY.md": "- [Gone](gone.md)\n",
    "other/.git/HEAD": "",
  });
  const before = snapshot(box.path("home/.claude"));
  const [, offered] = /To undo: carryover (.*)/.exec(box.run(args, { cwd }).stdout);
  expect(snapshot(box.path("home/.claude"))).not.toEqual(before);
  execFileSync("sh", ["-c", `"$0" "$1" ${offered}`, process.execPath, CLI], { cwd: box.path(cwd), env: box.env });
  expect(snapshot(box.path("home/.claude"))).toEqual(before);
});

test.each([
  ["carryover un", ["undo", "uninstall"]],
  ["carryover install c", ["claude-code", "codex", "copilot", "cursor"]],
  ["carryover remember --ty", ["--type"]],
  ["carryover remember --type f", ["feedback"]],
  ["carryover archive o", ["on", "off"]],
  ["carryover forget ", ["\\$\\(date\\)\\ x"]],
  ["carryover why ", []],
])("bash completes %j", (line, words) => {
  needs("posix");
  const box = sandbox({ "memory/$(date) x.md": "A note" });
  const script = `carryover() { "$NODE" "$CLI" "$@"; }; source <(carryover completion bash)
    COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _carryover; printf '%s\\n' "\${COMPREPLY[@]}"`;
  const env = { ...box.env, NODE: process.execPath, CLI };
  const printed = execFileSync("bash", ["-c", script, "bash", ...line.split(" ")], {
    cwd: box.cwd,
    env,
    encoding: "utf8",
  });
  expect(printed.split("\n").filter(Boolean)).toEqual(words);
});

test("why shows a note once, although its name and description have the words too", () => {
  const box = sandbox();
  box.run(["remember", "Glaze tests need the fake clock"]);
  const { stdout } = box.run(["why", "glaze"]);
  expect(stdout.match(/glaze-tests-need-the-fake-clock\.md:\d+/g)).toHaveLength(1);
  expect(stdout).toContain("> Glaze tests need the fake clock");
});

test("a suggested command acts on the same memory folder", () => {
  const box = sandbox();
  expect(box.run(["notes", "-C", "../repo", "--global"], { cwd: "home" }).stdout).toContain(
    'carryover remember "TEXT" -C ../repo --global',
  );
});
