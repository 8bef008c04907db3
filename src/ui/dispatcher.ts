// Sends each call to the memory of the project that it names, in this process or in a worker.
import { CarryoverError } from "../system/errors.ts";
import type { CacheProgress } from "../system/progress.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { createWorker } from "./background.ts";
import { agentOf, answerCall, type Call, findMethodRules, type Reply, type Result } from "./calls.ts";
import { createMemoryPool } from "./memory-pool.ts";

/** This runs after the first view has loaded, so that the search index is ready for the first keystroke. */
const WARM_UP: Call = { method: "search", args: ["memory", { prefix: true }] };
const WARM_UP_AFTER_MS = 300;

export function createDispatcher({ cwd, root, env }: Workspace, workerScript: string) {
  const memories = createMemoryPool(env);
  const startWorker = () => createWorker(workerScript, env);
  const workers = {
    projects: startWorker(),
    search: startWorker(),
    checks: startWorker(),
    review: startWorker(),
    decisions: startWorker(),
  };
  const listed = new Set<unknown>([cwd, root]);
  let isFirst = true;

  async function requireListed(project: unknown): Promise<void> {
    if (listed.has(project)) return;
    const reply = (await workers.projects.answer(cwd, { method: "projects", args: [] })) as Reply<Result<"projects">>;
    if ("error" in reply) throw new CarryoverError(reply.error.code ?? "unexpected", reply.error.message, reply.error);
    for (const one of reply.value) listed.add(one.root ?? cwd);
    if (listed.has(project)) return;
    throw new CarryoverError("forbidden", `${project} is not a project with memory or sessions.`, {
      hint: "Choose one under Projects, or run `carryover ui` in that folder.",
    });
  }

  return {
    async answer(call: Call): Promise<Reply> {
      const { projectAt, worker } = findMethodRules(call.method);
      const { project = cwd } = call;
      await requireListed(project);
      if (projectAt !== undefined) await requireListed(call.args[projectAt]);
      const reply = await (worker
        ? workers[worker].answer(project, call)
        : answerCall(await memories.at(project, agentOf(call)), call));
      if (isFirst) setTimeout(() => workers.search.answer(project, WARM_UP), WARM_UP_AFTER_MS).unref();
      isFirst = false;
      return reply;
    },
    /** Lists the caches that are being built. A call may be waiting for another worker's. */
    progress(): CacheProgress[] {
      const reports = Object.values(workers).flatMap((worker) => worker.progress() ?? []);
      return [...new Map(reports.filter(({ done, total }) => done < total).map((one) => [one.task, one])).values()];
    },
    async close(): Promise<void> {
      for (const worker of Object.values(workers)) worker.close();
      await memories.close();
    },
  };
}
