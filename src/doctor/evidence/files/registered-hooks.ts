import { memoize, type ProjectMemory } from "../../project-memory.ts";

export const readRegisteredHooks = memoize(async ({ workspace }: ProjectMemory) =>
  (await import("../../../install/status.ts")).findRegisteredHooks(workspace),
);
