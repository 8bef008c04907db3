import { CarryoverError } from "../system/errors.ts";

/** The one list of hosts. Each name is a folder here, whose `index.ts` has a `Host` as its default export. */
export const HOST_NAMES = ["claude-code", "codex", "gemini", "opencode", "copilot", "pi", "qwen", "cursor"] as const;

export type HostName = (typeof HOST_NAMES)[number];

/** The hosts that have `findMemoryFolders`. They are listed so that recall need not load every host to ask. */
export const HOSTS_WITH_MEMORY: HostName[] = ["gemini", "qwen"];

/** A host's own note is named `HOST:NAME`, or `HOST@FOLDER:NAME` if it was not saved from the project's root. */
export const isHostNoteName = (name: string): boolean =>
  HOSTS_WITH_MEMORY.some((host) => name.startsWith(`${host}:`) || name.startsWith(`${host}@`));

/** People call Claude Code by the name of its program. */
export const expandHostName = (name: string): string => (name === "claude" ? "claude-code" : name);

export function checkHostName(name: string): HostName {
  const host = HOST_NAMES.find((known) => known === expandHostName(name));
  if (host) return host;
  throw new CarryoverError("bad-input", `"${name}" is not a host.`, { hint: `Use one of ${HOST_NAMES.join(", ")}.` });
}
