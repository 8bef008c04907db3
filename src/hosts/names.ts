import { CarryoverError } from "../system/errors.ts";
import type { HostName } from "./transcript.ts";

export const HOST_NAMES: readonly HostName[] = ["claude-code", "codex", "gemini", "opencode"];

export function checkHostName(name: string): HostName {
  const host = HOST_NAMES.find((known) => known === name);
  if (host) return host;
  throw new CarryoverError("bad-input", `"${name}" is not a host.`, { hint: `Use one of ${HOST_NAMES.join(", ")}.` });
}
