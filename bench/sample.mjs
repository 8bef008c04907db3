// Generated memories, and the reference MCP memory server with the same facts.
import fs from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createScratch } from "../scripts/scratch.mjs";
import { installTool } from "../scripts/tools.mjs";
import { createTextGenerator, generateTranscripts } from "./transcripts.mjs";

const TYPES = ["project", "feedback", "reference", "user"];

/** A scratch project with notes of about the real size, an index of the first 130, and sessions. */
export function createSample({ notes: count, sessions = 0, seed = 7 }) {
  const scratch = createScratch();
  const { prose, size, word } = createTextGenerator(seed);
  const notes = Array.from({ length: count }, (_, n) => ({
    name: `${word()}-${word()}-${n}`,
    type: TYPES[n % TYPES.length],
    description: prose(90).replace(/[\n`]/g, " "),
    body: prose(size(900, 0.6)),
  }));
  const text = ({ name, type, description, body }) =>
    `---\nname: ${name}\ndescription: ${description}\nmetadata:\n  type: ${type}\n---\n\n${body}\n`;
  const index = notes
    .slice(0, 130)
    .map(({ name, description }) => `- [Note](${name}.md) — ${description.slice(0, 80)}\n`);
  scratch.git(["init", "-q"]);
  scratch.write({
    ...Object.fromEntries(notes.map((note) => [`memory/${note.name}.md`, text(note)])),
    "memory/MEMORY.md": index.join(""),
  });
  return { ...scratch, notes, ...generateTranscripts(scratch.home, { cwds: [scratch.cwd], sessions, seed }) };
}

/** Starts a stdio MCP server. `call` throws if the tool fails. */
export async function connect(server) {
  const client = new Client({ name: "bench", version: "1" });
  const transport = new StdioClientTransport({ ...server, stderr: "ignore", maxBufferSize: 1 << 28 });
  await client.connect(transport);
  async function call(name, input) {
    const { isError, content } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  }
  return { client, call, pid: transport.pid, close: () => client.close() };
}

export const toEntity = ({ name, type, description, body }) => ({
  name,
  entityType: type,
  observations: [description, body].filter(Boolean),
});

/** Returns the command that starts `@modelcontextprotocol/server-memory` with an entity for each note. */
export function memoryServer(scratch, notes) {
  const file = scratch.path("graph.jsonl");
  fs.writeFileSync(file, notes.map((note) => JSON.stringify({ type: "entity", ...toEntity(note) })).join("\n"));
  const script = installTool("@modelcontextprotocol/server-memory@2026.8.31", "mcp-server-memory");
  return { command: process.execPath, args: [script], env: { ...scratch.env, MEMORY_FILE_PATH: file } };
}
