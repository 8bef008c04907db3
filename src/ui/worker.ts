// The worker process that background.ts starts. It exits when its parent does.
import type { Job } from "./background.ts";
import { agentOf, answerCall, errorReply } from "./calls.ts";
import { createMemoryPool } from "./memory-pool.ts";

const memories = createMemoryPool(process.env);

process.on("disconnect", () => process.exit());
process.on("message", async ({ id, cwd, call }: Job) => {
  const reply = await memories
    .at(cwd, agentOf(call))
    .then((memory) => answerCall(memory, call))
    .catch(errorReply);
  process.send?.({ id, reply }, undefined, undefined, () => {});
});
