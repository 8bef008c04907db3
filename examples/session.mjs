// node session.mjs "PROMPT": an agent with memory, in a loop of your own.
import Anthropic from "@anthropic-ai/sdk";
import { openMemory } from "carryover";

const [client, memory] = [new Anthropic(), await openMemory()];
const session = await memory.startSession();
await session.prompt(process.argv[2]);
for (let done = false; !done; ) {
  const request = { system: session.system, tools: session.tools, messages: session.messages() };
  const calls = session.reply(
    await client.messages.create({ model: "claude-sonnet-5-6", max_tokens: 4096, ...request }),
  );
  for (const call of calls) await session.run(call);
  done = calls.length === 0;
}
console.log(session.messages().at(-1).content.at(-1).text);
await memory.close();
