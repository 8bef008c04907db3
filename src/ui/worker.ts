// The worker process that background.ts starts. It exits when its parent does.
import type { CacheProgress } from "../system/progress.ts";
import type { Job, WorkerMessage } from "./background.ts";
import { agentOf, answerCall, errorReply } from "./calls.ts";
import { createMemoryPool } from "./memory-pool.ts";

const PROGRESS_INTERVAL_MS = 100;
let nextProgressAt = 0;

const send = (message: WorkerMessage): void => void process.send?.(message, undefined, undefined, () => {});

function sendProgress(progress: CacheProgress): void {
  if (progress.done < progress.total && performance.now() < nextProgressAt) return;
  nextProgressAt = performance.now() + PROGRESS_INTERVAL_MS;
  send({ progress });
}

const memories = createMemoryPool(process.env, sendProgress);

process.on("disconnect", () => process.exit());
process.on("message", async ({ id, cwd, call }: Job) => {
  const reply = await memories
    .at(cwd, agentOf(call))
    .then((memory) => answerCall(memory, call))
    .catch(errorReply);
  send({ id, reply });
});
