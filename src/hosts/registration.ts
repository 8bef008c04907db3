// What `install` adds to a host's files, as data.
import type { JsonPath } from "../changes/json-edit.ts";
import { valueAt } from "../system/files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { HostName } from "./transcript.ts";

export const SERVER_NAME = "carryover";

/** A key of an object, or with `ownIn` an item of the list at `keys`. */
export interface JsonEntry {
  keys: string[];
  value: unknown;
  /** The paths, inside an item of the list, of what is carryover's. An empty one stands for the whole item. */
  ownIn?(item: unknown): JsonPath[];
  /** For a hook: the command in `value`. */
  command?: string;
  /** The value is an MCP server, which the user may have registered under another key. */
  isServer?: true;
}

export type FileRegistration = { path: string; adds: string } & (
  | { format: "json" | "jsonc"; entries: JsonEntry[] }
  | { format: "toml"; table: string[]; values: Record<string, string | string[]> }
  | { format: "whole"; text: string }
);

/** How a host starts carryover. */
export interface Launch {
  /** The program and its first arguments. */
  argv: string[];
  /** The shell command that runs a host's hook. It exits 0 even if carryover is missing or broken. */
  hook(host: HostName): string;
}

export interface Registration {
  /** The name of the host's program. */
  program: string;
  files(workspace: Workspace, launch: Launch): FileRegistration[];
  /** What only the user can do. */
  leftToUser?: string;
}

export const loadRegistration = async (host: HostName): Promise<Registration> =>
  (await import(`./${host}/registration.ts`)).registration;

/** Whether a hook runs carryover, whatever the user has put before or after that. */
export const isOwnHook = (hook: unknown): boolean =>
  /(carryover(@[\w.-]{1,40})?|dist[\\/]cli\.js)['"\\]{0,5} hook (claude-code|codex|gemini|opencode)\b/.test(
    String(valueAt(hook, "command")),
  );

/** A group for each event, in the format that the hosts with command hooks share. */
export function hookEntries(
  events: string[],
  shape: (event: string) => { matcher?: string; hook: { command: string; timeout?: number } },
): JsonEntry[] {
  return events.map((event) => {
    const { matcher, hook } = shape(event);
    return {
      keys: ["hooks", event],
      value: { ...(matcher && { matcher }), hooks: [{ type: "command", ...hook }] },
      command: hook.command,
      ownIn(group) {
        const hooks = [valueAt(group, "hooks")].flat();
        const own = hooks.flatMap((one, i) => (isOwnHook(one) ? [["hooks", i]] : []));
        return own.length > 0 && own.length === hooks.length ? [[]] : own;
      },
    };
  });
}

export const serverCommand = ({ argv: [command = "", ...args] }: Launch) => ({ command, args: [...args, "mcp"] });
