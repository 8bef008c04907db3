import type { InitDraft } from "../learn/init/init.ts";
import { diskOf } from "./notes.ts";
import type { Runtime } from "./runtime.ts";

export type { InitDraft };

export const learnApi = (runtime: Runtime) => ({
  /** Drafts a short CLAUDE.md from what the repository has, and writes it unless there are instructions already. */
  async init({ dryRun = false } = {}): Promise<InitDraft> {
    const { draftInstructions, init } = await import("../learn/init/init.ts");
    const workspace = runtime.workspace();
    if (dryRun) return draftInstructions(workspace);
    return init(workspace, await diskOf(runtime, workspace), runtime.options.actor ?? "library");
  },
});
