// Describes, as data, the entries that `install` adds to a host's files.

import type { JsonPath } from "../changes/json-edit.ts";
import { type JsonObject, valueAt } from "../system/files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { EventKind } from "./hooks.ts";
import { HOST_NAMES } from "./names.ts";
import { isOwnToolHook, type ToolHookRules } from "./tool-hook.ts";

export const SERVER_NAME = "carryover";

/** A value to set at the path `keys`. With `findOwnParts`, that path has a list, and the value is one of its items. */
export interface JsonEntry {
  keys: string[];
  value: unknown;
  /** Returns the paths of carryover's parts inside an item of the list. An empty path means the whole item. */
  findOwnParts?(item: unknown): JsonPath[];
  /** For a hook: the command in `value`. */
  command?: string;
  /** For a hook: the tool hook that takes the place of the command. */
  toolHook?: JsonObject;
  /** The value is an MCP server, which the user may have registered under another key. */
  isServer?: true;
  /** The host ignores the file without this value, so it stays for as long as the file has other entries. */
  isRequired?: true;
}

/** `adds` describes the entries to the user. The format `whole` is for a file that carryover writes in full. */
export type FileRegistration = { path: string; adds: string } & (
  | { format: "json" | "jsonc"; entries: JsonEntry[] }
  | { format: "toml"; table: string[]; values: Record<string, string | string[]> }
  | { format: "whole"; text: string }
);

export interface RegistrationInput {
  workspace: Workspace;
  /** The host's own settings folder and hook events. */
  configDir: string;
  events: Record<string, EventKind>;
  /** The program and first arguments that start carryover. */
  argv: string[];
  /** The shell command that runs this host's hook. It exits 0 even if carryover is missing or broken. */
  hookCommand: string;
  /** The environment variables that the MCP server needs. */
  variables: string[];
  /** Returns the name of the server for tool hooks. It is absent if only commands are wanted. */
  findHookServer?(rules: ToolHookRules): string | undefined;
}

export type Registration = (input: RegistrationInput) => FileRegistration[];

const OWN_HOOK = new RegExp(
  String.raw`(carryover(@[\w.-]{1,40})?|dist[\\/]cli\.c?js)['"\\]{0,5} hook (${HOST_NAMES.join("|")})\b`,
);

/**
 * Finds the hooks in an event's groups that run carryover, even if the user has added to the command. In Cursor's list
 * there are no groups, and each item is a hook.
 */
export const findOwnHooks = (groups: unknown): { at: JsonPath; command: string; hook: unknown }[] =>
  [groups].flat().flatMap((group, i) =>
    [valueAt(group, "hooks") ?? group].flat().flatMap((hook, j) => {
      const command = String(valueAt(hook, "command"));
      return OWN_HOOK.test(command) || isOwnToolHook(hook)
        ? { at: hook === group ? [i] : [i, "hooks", j], command, hook }
        : [];
    }),
  );

/** Makes a group of hooks for each event, in the format that the hosts with command hooks share. */
export function hookEntries(
  events: Record<string, EventKind>,
  describe: (kind: EventKind) => { matcher?: string; command: string; timeout?: number; toolHook?: JsonObject },
): JsonEntry[] {
  return Object.entries(events).map(([event, kind]) => {
    const { matcher, toolHook, ...hook } = describe(kind);
    return {
      keys: ["hooks", event],
      value: { ...(matcher && { matcher }), hooks: [{ type: "command", ...hook }] },
      command: hook.command,
      toolHook,
      findOwnParts(group) {
        const own = findOwnHooks([group]).map(({ at }) => at.slice(1));
        return own.length === [valueAt(group, "hooks")].flat().length && own.length > 0 ? [[]] : own;
      },
    };
  });
}

/** Adds the same hook to the list of each event, for a host that has no groups. */
export const flatHookEntries = (events: Record<string, EventKind>, hook: { command: string; timeout: number }) =>
  Object.keys(events).map(
    (event): JsonEntry => ({
      keys: ["hooks", event],
      value: hook,
      command: hook.command,
      findOwnParts: (item) => findOwnHooks([item]).map(({ at }) => at.slice(1)),
    }),
  );

export const serverCommand = ([command = "", ...args]: string[]) => ({ command, args: [...args, "mcp"] });

/** The entry under `mcpServers`, where most hosts list their servers. */
export const serverEntry = (value: JsonObject): JsonEntry => ({
  keys: ["mcpServers", SERVER_NAME],
  value,
  isServer: true,
});
