import type { Runtime } from "./runtime.ts";

export const healthApi = (_runtime: Runtime) => ({});
