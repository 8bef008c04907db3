// The process that background.ts starts. It ends when its parent does.
import os from "node:os";
import { openMemory } from "../memory.ts";
import type { Job } from "./background.ts";
import { answer, failed, type Reply } from "./calls.ts";

async function run({ cwd, call }: Job): Promise<Reply> {
  const memory = await openMemory({ cwd });
  return answer(memory, call).finally(memory.close);
}

os.setPriority(Math.max(os.getPriority(), os.constants.priority.PRIORITY_BELOW_NORMAL));
process.on("disconnect", () => process.exit());
process.on("message", async (job: Job) => {
  const reply = await run(job).catch(failed);
  process.send?.({ id: job.id, reply }, undefined, undefined, () => {});
});
