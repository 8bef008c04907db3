// Indexing many transcripts would hold up the hooks, and leave the server large for the rest of the session. So before
// a tool looks at sessions, another process does that work.
import type { Memory, Progress } from "../index.ts";
import { MIB } from "../system/files.ts";
import { runCli } from "../system/run-cli.ts";
import type { Env } from "../workspace/machine-paths.ts";

const MAX_BYTES_HERE = 2 * MIB;
const SESSION_METHODS = ["search", "sessions", "session", "handoff"];

function stopIfLarge({ total }: Progress): void {
  if (total > MAX_BYTES_HERE) throw new Error("There is too much to index here.");
}

export function withIndexingElsewhere(memory: Memory, folder: string, env: Env): Memory {
  let isFirst = true;
  let last: Promise<unknown> = Promise.resolve();
  async function catchUp(): Promise<void> {
    // The first pass may have thousands of new transcripts to identify, before it can report their size.
    const isDone = !isFirst && (await memory.sessions({ limit: 1, onProgress: stopIfLarge }).catch(() => false));
    isFirst = false;
    if (!isDone) await runCli(["sessions", "--limit", "1", "--json", "-C", folder], env);
  }
  const wrapped = Object.entries(memory)
    .filter(([name]) => SESSION_METHODS.includes(name))
    .map(([name, method]) => [
      name,
      async (...args: [unknown?, { in?: string }?]) => {
        if ((args[1]?.in ?? "sessions") === "sessions") {
          last = last.then(catchUp);
          await last;
        }
        return method(...args);
      },
    ]);
  return { ...memory, ...Object.fromEntries(wrapped) };
}
