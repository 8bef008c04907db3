import type { Runtime } from "./runtime.ts";

export const learnApi = (_runtime: Runtime) => ({});
