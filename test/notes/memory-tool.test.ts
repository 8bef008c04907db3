import fs from "node:fs";
import { BetaLocalFilesystemMemoryTool } from "@anthropic-ai/sdk/tools/memory/node";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";
import { facts } from "./support.ts";

test("it answers and writes as the SDK's own tool does, and every write can be undone", async () => {
  const box = sandbox();
  const [memory, reference] = [await box.open(), await BetaLocalFilesystemMemoryTool.init(box.path("sdk"))];
  const path = "/memories/plans/a.txt";
  for (const command of [
    { command: "create", path, file_text: "one\ntwo\ntwo\nthree\n" },
    { command: "view", path },
    { command: "view", path, view_range: [2, 3] },
    { command: "view", path: "/memories/none.md" },
    { command: "str_replace", path, old_str: "two", new_str: "2" },
    { command: "str_replace", path, old_str: "four", new_str: "4" },
    { command: "str_replace", path, old_str: "three", new_str: "$& 3" },
    { command: "insert", path, insert_line: 0, insert_text: "zero" },
    { command: "insert", path, insert_line: 2, insert_text: "half\n" },
    { command: "insert", path, insert_line: 99, insert_text: "x" },
    { command: "rename", old_path: "/memories/plans", new_path: "/memories/done" },
    { command: "delete", path: "/memories/done" },
  ]) {
    const said = (answer) => answer.catch((error) => `Error: ${error.message}`);
    expect(await said(memory.memoryTool(command))).toBe(await said(reference[command.command](command)));
    expect(snapshot(box.memoryDir)).toEqual(snapshot(box.path("sdk/memories")));
  }
  expect(fs.readdirSync(box.memoryDir)).toEqual([]);
  await memory.undo();
  expect(box.read("memory/done/a.txt")).toBe("zero\none\nhalf\ntwo\ntwo\n$& 3\n");
});

test("a folder is viewed two levels deep, without hidden files", async () => {
  const box = sandbox({ "memory/a/b/c.md": "x".repeat(1536), "memory/d.md": "xy", "memory/.hidden": "x" });
  const answer = await (await box.open()).memoryTool({ command: "view", path: "/memories" });
  expect(answer.split("\n").slice(1)).toEqual([
    "1.5K\t/memories",
    "1.5K\t/memories/a/",
    "1.5K\t/memories/a/b/",
    "2B\t/memories/d.md",
  ]);
});

test("a write to the index gets a reminder from 80%, and an error past the limit, but is saved", async () => {
  const box = sandbox(facts(158));
  const memory = await box.open();
  const add = (lines) =>
    memory.memoryTool({
      command: "insert",
      path: "/memories/MEMORY.md",
      insert_line: 0,
      insert_text: "x\n".repeat(lines),
    });
  expect(await add(1)).not.toContain("70%");
  expect(await add(1)).toContain("160 of 200 lines");
  await expect(add(41)).rejects.toThrow("nothing from line 201 on will load");
  expect(box.read("memory/MEMORY.md").trim().split("\n")).toHaveLength(201);
});

test.each([
  "/memories/../x.md",
  "/memoriesx/a.md",
  "/etc/passwd",
  "/memories/out/secret.md",
  "/memories/%2e%2e/x",
  "/memories/..\\x",
  "/memories/.git/config",
])("no command reaches %s", async (path) => {
  const box = sandbox({ "memory/a.md": "a", "away/secret.md": "s" });
  if (path.includes("/out/")) box.link("memory/out", box.path("away"));
  const memory = await box.open();
  const fields = {
    path,
    file_text: "x",
    old_str: "s",
    insert_line: 0,
    insert_text: "x",
    old_path: "/memories/a.md",
    new_path: path,
  };
  for (const command of ["view", "create", "str_replace", "insert", "delete", "rename"]) {
    await expect(memory.memoryTool({ command, ...fields })).rejects.toMatchObject({ code: "forbidden" });
  }
  expect(snapshot(box.path("away"))).toEqual({ "secret.md": "s" });
});

test.each([
  [{ command: "create", path: "/memories/fact-1.md", file_text: "x" }, "already exists"],
  [{ command: "create", path: "/memories/fact-1.md/x", file_text: "x" }, "not a directory"],
  [{ command: "create", path: "/memories/x.md" }, "file_text"],
  [{ command: "rename", old_path: "/memories/fact-1.md", new_path: "/memories/fact-2.md" }, "already exists"],
  [{ command: "delete", path: "/memories/" }, "cannot be deleted"],
  [{ command: "constructor" }, "Unknown command"],
])("%j is refused", async (command, words) => {
  const box = sandbox(facts(2));
  const before = snapshot(box.memoryDir);
  await expect((await box.open()).memoryTool(command)).rejects.toThrow(words);
  expect(snapshot(box.memoryDir)).toEqual(before);
});
