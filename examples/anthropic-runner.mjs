// node anthropic-runner.mjs "PROMPT": a whole session, through the SDK's tool runner.
import Anthropic from "@anthropic-ai/sdk";
import { openMemory } from "carryover";
import { runnerParams } from "carryover/anthropic";

const memory = await openMemory();
const session = await memory.startSession();
await session.prompt(process.argv[2]);
const params = { model: "claude-sonnet-5-6", max_tokens: 4096, ...runnerParams(session) };
const runner = new Anthropic().beta.messages.toolRunner(params);
for await (const message of runner) session.reply(message);
console.log((await runner.done()).content.at(-1).text);
await memory.close();
