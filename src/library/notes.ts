import type { Runtime } from "./runtime.ts";

export const notesApi = (_runtime: Runtime) => ({});
