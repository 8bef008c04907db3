import type { Runtime } from "./runtime.ts";

export const syncApi = (_runtime: Runtime) => ({});
