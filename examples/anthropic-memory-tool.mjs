// node anthropic-memory-tool.mjs "PROMPT": Anthropic's memory tool alone, on the project's memory folder.
import Anthropic from "@anthropic-ai/sdk";
import { betaMemoryTool } from "@anthropic-ai/sdk/helpers/beta/memory";
import { openMemory } from "carryover";
import { memoryHandlers } from "carryover/anthropic";

const memory = await openMemory();
const answer = await new Anthropic().beta.messages.toolRunner({
  model: "claude-sonnet-5-6",
  max_tokens: 4096,
  tools: [betaMemoryTool(memoryHandlers(memory))],
  messages: [{ role: "user", content: process.argv[2] }],
});
console.log(answer.content.at(-1).text);
await memory.close();
