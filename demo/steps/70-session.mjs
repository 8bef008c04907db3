import { openMemory } from "../../dist/index.js";

export default async function ({ say, cwd, env }) {
  say("An agent of your own gets the same memory from startSession(). Here no model is called.");
  const memory = await openMemory({ cwd, env });
  const session = await memory.startSession({ transcript: false });
  await session.prompt("Add a field to the orders endpoint");
  console.log(`\nReading src/api/orders.ts loads:\n\n${(await session.touch("src/api/orders.ts")).context}`);
  console.log("\nTokens in context:", session.context().tokens);
  await memory.close();
}
