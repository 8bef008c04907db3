import type { HookAnswer, HookEvent } from "../hosts/hooks.ts";
import type { Host } from "../hosts/host.ts";
import type { InternalMemory } from "../library/api.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Given } from "./given.ts";

/** One event that is being answered. */
export interface HookCall {
  host: Host;
  event: HookEvent;
  memory: InternalMemory;
  workspace: Workspace;
  injected: Given;
}

/** One part of a hook's work. If it fails, the other steps still run. */
export type Step = (call: HookCall) => Promise<HookAnswer | undefined>;
