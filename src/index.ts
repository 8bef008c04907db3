export type * from "./library/context.ts";
export type * from "./library/notes.ts";
export type * from "./library/overview.ts";
export type * from "./library/recall.ts";
export type { MemoryOptions } from "./library/runtime.ts";
export { type Memory, openMemory } from "./memory.ts";
export { CarryoverError, type ErrorCode } from "./system/errors.ts";
