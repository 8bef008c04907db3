// node ai-sdk.mjs "PROMPT": a whole session, through the AI SDK. Any provider's model will do.
import { anthropic } from "@ai-sdk/anthropic";
import { generateText, stepCountIs, wrapLanguageModel } from "ai";
import { openMemory } from "carryover";
import { withMemory } from "carryover/ai-sdk";

const memory = await openMemory();
const { tools, middleware } = withMemory(await memory.startSession());
const model = wrapLanguageModel({ model: anthropic("claude-sonnet-5-6"), middleware });
const { text } = await generateText({ model, tools, stopWhen: stepCountIs(10), prompt: process.argv[2] });
console.log(text);
await memory.close();
