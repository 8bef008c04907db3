// A store that is not on disk uses fixed paths, so that they are the same on every machine.
import path from "node:path";
import { CarryoverError } from "../system/errors.ts";

/** Nothing on disk is read or written at this path. */
const STORE_ROOT = path.resolve("/carryover-store");
const MAX_AGENT_BYTES = 200;

export const isStoreFolder = (dir: string): boolean => dir.startsWith(STORE_ROOT + path.sep);

/** Returns the project's memory folder in a store, or that of `agent`, which needs no file in `.claude/agents/`. */
export function storeFolder(agent?: string): string {
  if (agent === undefined) return path.join(STORE_ROOT, "memory");
  if (typeof agent !== "string" || !agent || Buffer.byteLength(agent) > MAX_AGENT_BYTES) {
    throw new CarryoverError("bad-input", `An agent's name must be text of 1 to ${MAX_AGENT_BYTES} bytes.`);
  }
  const escaped = agent.replace(/[^\w-]/g, (unit) => `%${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return path.join(STORE_ROOT, "agents", escaped);
}
