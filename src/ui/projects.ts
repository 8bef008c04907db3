// Takes each call to the memory of the project that it names.
import { type Memory, openMemory } from "../memory.ts";
import { CarryoverError } from "../system/errors.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { openBackground } from "./background.ts";
import { answer, type Call, type Reply, termsOf } from "./calls.ts";

const FIRST_SEARCH: Call = { method: "search", args: ["memory", { prefix: true }] };

export function openProjects({ cwd, root, env }: Workspace, workerScript: string) {
  const background = openBackground(workerScript, env);
  const opened = new Map<string, Memory>();
  const listed = new Set<unknown>([cwd, root]);

  async function memoryAt(dir: string): Promise<Memory> {
    const memory = opened.get(dir) ?? (await openMemory({ cwd: dir, env, actor: "ui" }));
    // Another request may have opened it meanwhile. One that was never used holds nothing.
    if (!opened.has(dir)) opened.set(dir, memory);
    return opened.get(dir) ?? memory;
  }

  async function requireListed(project: unknown): Promise<void> {
    if (!listed.has(project)) for (const one of await (await memoryAt(cwd)).projects()) listed.add(one.root ?? cwd);
    if (listed.has(project)) return;
    throw new CarryoverError("forbidden", `${project} is not a project with memory or sessions.`, {
      hint: "Choose one under Projects, or run `carryover ui` in that folder.",
    });
  }

  return {
    async answer(call: Call): Promise<Reply> {
      const { projectAt, slow } = termsOf(call.method);
      const { project = cwd } = call;
      await requireListed(project);
      if (projectAt !== undefined) await requireListed(call.args[projectAt]);
      return slow ? background.answer(project, call) : answer(await memoryAt(project), call);
    },
    /** Brings the search cache up to date out of the way, and then loads it, so that the first keystroke finds it ready. */
    async warmUp(): Promise<void> {
      if ("value" in (await background.answer(cwd, FIRST_SEARCH))) await answer(await memoryAt(cwd), FIRST_SEARCH);
    },
    async close(): Promise<void> {
      background.close();
      for (const memory of opened.values()) await memory.close();
    },
  };
}
