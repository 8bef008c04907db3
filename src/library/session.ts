import type { Runtime } from "./runtime.ts";

export const sessionApi = (_runtime: Runtime) => ({});
