import type { HookEvent, HostHooks } from "../hosts/hooks.ts";
import type { HostName } from "../hosts/transcript.ts";
import type { Runtime } from "../library/runtime.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Given } from "./given.ts";

/** One run of a hook. */
export interface HookCall {
  host: HostName;
  hooks: HostHooks;
  event: HookEvent;
  runtime: Runtime;
  workspace: Workspace;
  given: Given;
}

export interface Answer {
  /** For the model. */
  context?: string | undefined;
  /** For the user. */
  notice?: string | undefined;
}

/** One part of a hook's work. If it fails, the others still count. */
export type Step = (call: HookCall) => Promise<Answer | undefined>;
