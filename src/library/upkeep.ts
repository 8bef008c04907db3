import type { Runtime } from "./runtime.ts";

export const upkeepApi = (_runtime: Runtime) => ({});
