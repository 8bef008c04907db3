// A store of the caller's is the whole identity of a memory, so its paths are the same on every machine.
import path from "node:path";
import { CarryoverError } from "../system/errors.ts";

/** Only a name: nothing on disk is read or written there. */
const STORE_ROOT = path.resolve("/carryover-store");
const MAX_AGENT_BYTES = 200;

export const isStoreFolder = (dir: string): boolean => dir.startsWith(STORE_ROOT + path.sep);

/** Where a store keeps its notes, or those of an agent, which needs no definition. */
export function storeFolder(agent?: string): string {
  if (agent === undefined) return path.join(STORE_ROOT, "memory");
  if (typeof agent !== "string" || !agent || Buffer.byteLength(agent) > MAX_AGENT_BYTES) {
    throw new CarryoverError("bad-input", `An agent's name must be text of 1 to ${MAX_AGENT_BYTES} bytes.`);
  }
  const escaped = agent.replace(/[^\w-]/g, (unit) => `%${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return path.join(STORE_ROOT, "agents", escaped);
}
