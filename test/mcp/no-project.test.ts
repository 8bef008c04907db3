import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "vitest";
import { CLI } from "../../scripts/scratch.mjs";
import { sandbox } from "../support/sandbox.ts";

async function remember(box, folder, { roots, args = [] } = {}) {
  const cwd = box.path(folder);
  if (!fs.existsSync(cwd)) fs.mkdirSync(cwd, { recursive: true });
  const client = new Client({ name: "test", version: "1" }, { capabilities: roots ? { roots: {} } : {} });
  if (roots)
    client.setRequestHandler("roots/list", () => ({ roots: roots.map((dir) => ({ uri: pathToFileURL(dir).href })) }));
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp", ...args], cwd, env: box.env }),
  );
  const { content } = await client.callTool({ name: "remember", arguments: { text: "Fire at cone six" } });
  await client.close();
  return content[0].text;
}

test.each(["/", "/usr/bin", "home", ".", "home/Downloads", "home/.config/editor", "tools/node_modules/editor"])(
  "a server that was merely started in %s refuses, and says why",
  async (folder) => {
    const box = sandbox();
    expect(await remember(box, folder, folder === "/" ? { roots: [] } : {})).toMatch(
      /no project.*is not a project: it /,
    );
    expect(box.exists("home/.claude/projects")).toBe(false);
  },
);

test("a root at the top of the file system names no project", async () => {
  const box = sandbox();
  expect(await remember(box, "/", { roots: ["/"] })).toContain("no project");
  expect(box.exists("home/.claude/projects")).toBe(false);
  expect(await remember(box, "/", { roots: ["/", box.cwd] })).toContain("Saved");
  expect(box.json(["notes"])).toHaveLength(1);
});

test("a plain folder is a project, and so is any that the client or the user names", async () => {
  const box = sandbox();
  expect(await remember(box, "home/Documents/thesis")).toContain("Saved");
  expect(await remember(box, "/", { roots: [box.cwd] })).toContain("Saved");
  expect(box.json(["notes"])).toHaveLength(1);
  expect(await remember(box, "/", { args: ["-C", box.home] })).toContain("Saved");
});
