import type { InitResult } from "../learn/init/init.ts";
import type { LearnOptions } from "../learn/rules/learn.ts";
import type { Proposal } from "../learn/rules/propose.ts";
import { diskOf, notebookOf } from "./notebooks.ts";
import { reach } from "./recall.ts";
import type { Runtime } from "./runtime.ts";

export type { InitResult, LearnOptions, Proposal };
/** @deprecated Use `InitResult`. */
export type InitDraft = InitResult;

export const learnApi = (runtime: Runtime) => ({
  /** Standing instructions that the user has typed in two or more sessions, and that nothing holds yet. */
  async learn(options: LearnOptions = {}): Promise<Proposal[]> {
    const [caches, workspace] = await reach(runtime);
    const { learn } = await import("../learn/rules/learn.ts");
    // Notes that are switched off or not trusted reach no agent, so they hold nothing.
    const notebook = await notebookOf(runtime, workspace).catch(() => undefined);
    return learn(caches, workspace, notebook, { ...options, forAgent: true });
  },

  /** Drafts a short CLAUDE.md from what the repository has, and writes it unless there are instructions already. */
  async init({ dryRun = false } = {}): Promise<InitResult> {
    const { previewInit, init } = await import("../learn/init/init.ts");
    const workspace = runtime.workspace();
    if (dryRun) return previewInit(workspace);
    return init(workspace, await diskOf(runtime, workspace), runtime.actor);
  },
});
