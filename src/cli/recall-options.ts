// What the commands that read past sessions share.
import { HOST_NAMES } from "../hosts/names.ts";
import type { Progress, SessionOptions } from "../index.ts";
import { MIB } from "../system/files.ts";
import { withCommas } from "../system/words.ts";
import { isTerminal, printError, style, writeRaw } from "../terminal/output.ts";
import { wholeNumber } from "./arguments.ts";
import type { Values } from "./command.ts";

const QUIET_MS = 700;
const LONG_PASS_BYTES = 100 * MIB;

export const SESSION_OPTIONS = {
  "all-projects": { help: "Cover every project on this machine" },
  since: { value: "TIME", help: 'Only since then: 7d, 2026-03-01, "last month"' },
  host: { value: "HOST", choices: HOST_NAMES, help: "Only this host's sessions" },
  limit: { short: "n", value: "N", help: "Show at most this many" },
} as const;

export const size = (bytes: number): string =>
  bytes < MIB ? `${Math.ceil(bytes / 1024)} KiB` : `${withCommas(Math.round(bytes / MIB))} MiB`;

/** V8 lets a busy heap grow fourfold between collections. Holding it tighter takes a third off a long pass's peak. */
async function collectSooner(): Promise<void> {
  (await import("node:v8")).setFlagsFromString("--heap-growing-percent=30");
}

/** Shows on stderr how far indexing has come, once it has taken long enough to wonder. */
export function indexingProgress(): (progress: Progress) => void {
  let next: number | undefined;
  let isShown = false;
  return ({ done, total }) => {
    const now = Date.now();
    if (next === undefined && total > LONG_PASS_BYTES) void collectSooner();
    next ??= now + QUIET_MS;
    const isOver = done === total;
    if (isOver ? !isShown : now < next) return;
    const line = `Indexing past sessions: ${size(done)} of ${size(total)}`;
    const redraws = isTerminal("stderr");
    writeRaw("stderr", redraws ? `\r\x1b[K${isOver ? "" : line}` : `${line}\n`);
    [isShown, next] = [!isOver, now + (redraws ? 100 : 2000)];
  };
}

export const warn = (message: string): void => printError(style.yellow(message));

export const sessionOptions = (options: Values<typeof SESSION_OPTIONS>): SessionOptions => ({
  allProjects: options["all-projects"],
  since: options.since,
  host: options.host,
  limit: wholeNumber("limit", options.limit),
  onProgress: indexingProgress(),
  onProblem: warn,
});
