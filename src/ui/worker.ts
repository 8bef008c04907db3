// The process that background.ts starts. It ends when its parent does.
import type { Job } from "./background.ts";
import { answer, failed } from "./calls.ts";
import { keptMemories } from "./memories.ts";

const memories = keptMemories(process.env);

process.on("disconnect", () => process.exit());
process.on("message", async ({ id, cwd, call }: Job) => {
  const reply = await memories
    .at(cwd)
    .then((memory) => answer(memory, call))
    .catch(failed);
  process.send?.({ id, reply }, undefined, undefined, () => {});
});
