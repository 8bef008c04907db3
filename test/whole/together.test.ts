// Hooks, the MCP server, the page and the command line on one memory at once, while some of them are killed.
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../../scripts/scratch.mjs";
import { expectSound, facts } from "../notes/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";

const ROUNDS = 24;

test("no acknowledged note is lost, and each interface sees them all", async () => {
  const box = sandbox(facts(150));
  box.run(["install", "claude-code"]);
  const acknowledged = [];

  /** Every other process is killed, each a little later in its life than the last. */
  async function run(round, args, input = "") {
    const child = box.start(args);
    child.stdin.on("error", () => {}).end(input);
    if (round % 2) sleep(30 + 9 * round).then(() => child.kill("SIGKILL"));
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "exit"), text(child.stdout)]);
    if (status !== null) expect({ args, status, stderr }).toEqual({ args, status: 0, stderr: "" });
    return status === 0;
  }

  const mcp = new Client({ name: "test", version: "1" });
  await mcp.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd: box.cwd, env: box.env }),
  );
  const ui = box.start(["ui", "--no-open"]);
  onTestFinished(() => Promise.all([mcp.close(), ui.kill()]));
  const calls = /http:\S+/.exec(await once(ui.stdout, "data"))[0].replace("/?", "/call?");
  async function page(method, ...args) {
    const response = await fetch(calls, { method: "POST", body: JSON.stringify({ project: box.cwd, method, args }) });
    const { value, error } = await response.json();
    expect(error).toBeUndefined();
    return value;
  }

  const hook = (name) => (round) =>
    run(
      round,
      ["hook", "claude-code"],
      JSON.stringify({ hook_event_name: name, session_id: `s${round}`, prompt: "quince", cwd: box.cwd }),
    );
  const actors = [
    async (round) =>
      (await run(round, ["remember", `Quince ${round} by command`])) && acknowledged.push(`Quince ${round} by command`),
    async (round) => {
      const { isError, content } = await mcp.callTool({
        name: "remember",
        arguments: { text: `Quince ${round} by tool` },
      });
      expect(isError, content[0].text).toBeFalsy();
      acknowledged.push(`Quince ${round} by tool`);
    },
    async (round) => {
      const { text: shown } = await page("note", `fact-${round + 1}`);
      await page("saveText", `fact-${round + 1}`, `${shown}Quince ${round} by page\n`, shown);
      acknowledged.push(`Quince ${round} by page`);
    },
    (round) => addSession(box, [`Medlar ${round}`, "Noted"]) && hook("Stop")(round),
    hook("UserPromptSubmit"),
    (round) => run(round, ["search", "quince medlar"]),
  ];
  await Promise.all(
    actors.map(async (act) => {
      for (let round = 0; round < ROUNDS; round++) await act(round);
    }),
  );

  box.json(["remember", "The last word"]);
  expectSound(box.memoryDir);
  for (const hits of [
    box.json(["search", "quince", "--limit", "500"]),
    await page("search", "quince", { limit: 500 }),
  ]) {
    const found = hits.map((hit) => hit.excerpt).join("\n");
    expect(acknowledged.filter((note) => !found.includes(note))).toEqual([]);
  }
  expect(box.json(["search", "medlar", "--limit", "500"])).toHaveLength(ROUNDS);
  expect(box.json([]).hooks).toMatchObject([{ failures: [] }]);
});
