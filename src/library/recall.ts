import type { Runtime } from "./runtime.ts";

export const recallApi = (_runtime: Runtime) => ({});
