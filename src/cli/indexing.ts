import type { Memory, Progress } from "../index.ts";
import { MIB } from "../system/files.ts";
import { formatSize } from "../terminal/layout.ts";
import { isTerminal, warn, writeRaw } from "../terminal/output.ts";

const PROGRESS_DELAY_MS = 700;
const LONG_PASS_BYTES = 100 * MIB;

/** V8 lets a busy heap grow fourfold between collections. A tighter limit cuts indexing's peak memory by a third. */
async function limitHeapGrowth(): Promise<void> {
  (await import("node:v8")).setFlagsFromString("--heap-growing-percent=30");
}

/** Returns a callback that shows indexing progress on stderr. It stays silent if indexing finishes quickly. */
export function createProgressReporter(): (progress: Progress) => void {
  let nextUpdateAt: number | undefined;
  let isShown = false;
  return ({ done, total }) => {
    const now = Date.now();
    if (nextUpdateAt === undefined && total > LONG_PASS_BYTES) void limitHeapGrowth();
    nextUpdateAt ??= now + PROGRESS_DELAY_MS;
    const isFinished = done === total;
    if (isFinished ? !isShown : now < nextUpdateAt) return;
    const line = `Indexing past sessions: ${formatSize(done)} of ${formatSize(total)}`;
    const redraws = isTerminal("stderr");
    writeRaw("stderr", redraws ? `\r\x1b[K${isFinished ? "" : line}` : `${line}\n`);
    [isShown, nextUpdateAt] = [!isFinished, now + (redraws ? 100 : 2000)];
  };
}

export async function indexSessions(memory: Memory): Promise<void> {
  (await memory.catchUp({ onProgress: createProgressReporter() })).problems.forEach(warn);
}
