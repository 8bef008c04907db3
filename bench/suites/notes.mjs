// Saving a note: as a whole process, and in-process against the reference MCP memory server.
import fs from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { openMemory } from "../../dist/index.js";
import { createScratch } from "../../scripts/scratch.mjs";
import { tool } from "../../scripts/tools.mjs";
import { againstNode, carryover, report, sideBySide } from "../measure.mjs";

const PEER = "@modelcontextprotocol/server-memory@2026.8.31";
const fact = (n) => `Service ${n} keeps its invoices in queue ${n % 97}, and is deployed after the ledger tests pass.`;

async function withNotes(count, measure) {
  const scratch = createScratch();
  const memory = await openMemory(scratch);
  try {
    for (let n = 0; n < count; n++) await memory.remember(fact(n));
    await measure(scratch, memory);
  } finally {
    await memory.close();
    scratch.remove();
  }
}

async function timeCommands(scratch, count, atMost) {
  const place = { cwd: scratch.cwd, env: scratch.env };
  const jobs = {
    remember: (run) => ["remember", `Fact number ${run} from the command line`],
    notes: () => ["notes", "--json"],
    history: () => ["history"],
    undo: () => ["undo"],
    forget: (run) => ["forget", `fact-number-${run}-from-the-command-line`],
  };
  for (const [name, args] of Object.entries(jobs)) {
    const { ratio, ms } = await againstNode(place, (run) => carryover(args(run), place), name === "remember" ? 21 : 5);
    report(`${name}, ${count} notes, against node -e 0`, ratio, {
      ms,
      atMost: name === "remember" ? atMost : undefined,
    });
  }
}

async function openPeer(scratch, count) {
  const file = scratch.path("graph.jsonl");
  const entity = (n) => ({ name: `service-${n}`, entityType: "project", observations: [fact(n)] });
  fs.writeFileSync(
    file,
    Array.from({ length: count }, (_, n) => JSON.stringify({ type: "entity", ...entity(n) })).join("\n"),
  );
  const client = new Client({ name: "bench", version: "1" });
  const env = { ...scratch.env, MEMORY_FILE_PATH: file };
  await client.connect(new StdioClientTransport({ command: tool(PEER, "mcp-server-memory"), env, stderr: "ignore" }));
  async function save(n) {
    const { isError, content } = await client.callTool({
      name: "create_entities",
      arguments: { entities: [entity(n)] },
    });
    if (isError) throw new Error(content[0].text);
  }
  return { save, close: () => client.close() };
}

await withNotes(200, (scratch) => timeCommands(scratch, 200, 3.5));
await withNotes(10_000, async (scratch, memory) => {
  const peer = await openPeer(scratch, 10_000);
  const { ours, theirs } = await sideBySide(
    { ours: (run) => memory.remember(fact(10_000 + run)), theirs: (run) => peer.save(10_000 + run) },
    61,
  ).finally(peer.close);
  const note = `create_entities takes ${theirs.toFixed(1)} ms`;
  report("a save in-process, 10,000 notes: times as fast as server-memory", theirs / ours, {
    ms: ours,
    note,
    atLeast: 2,
  });
  await timeCommands(scratch, "10,000");
});
