import fs from "node:fs";
import path from "node:path";
import { tryOrUndefined } from "../../system/errors.ts";
import { readJsonObject, valueAt } from "../../system/files.ts";
import { userSettingsPath } from "../../workspace/settings.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { asObject, asObjects } from "../reading/values.ts";
import {
  findOwnHooks,
  hookEntries,
  type Registration,
  SERVER_NAME,
  serverCommand,
  serverEntry,
} from "../registration.ts";
import { toolHook } from "../tool-hook.ts";

const PERMISSION = `mcp__${SERVER_NAME}`;
const TOOL_HOOKS_SINCE = "2.1.118";

/** The hooks apply to every project, so a server that is switched off in any one of them counts as switched off. */
function isServerOff({ settings, managedDir }: Workspace, state: unknown, name: string): boolean {
  const places = [state, ...Object.values(asObject(valueAt(state, "projects")))];
  if (places.some((place) => [valueAt(place, "disabledMcpServers")].flat().includes(name))) return true;
  if (valueAt(state, "mcpServers", name, "disabled") || fs.existsSync(path.join(managedDir, "managed-mcp.json")))
    return true;
  const names = (list: unknown): boolean => asObjects(list).some(({ serverName }) => serverName === name);
  return settings.some(
    ({ values: { deniedMcpServers: denied, allowedMcpServers: allowed } }) =>
      names(denied) || (allowed && !names(allowed)),
  );
}

/** Cursor also runs this file's hooks, and does not say what a type that it lacks does to the user's other hooks. */
function sharesHooksWithCursor({ home, settings }: Workspace): boolean {
  const events = Object.values(asObject(settings.find(({ scope }) => scope === "user")?.values.hooks));
  const hasOthers = (groups: unknown): boolean =>
    asObjects(groups).flatMap(({ hooks }) => hooks).length > findOwnHooks(groups).length;
  return events.some(hasOthers) && fs.existsSync(path.join(home, ".cursor"));
}

export const registration: Registration = ({ workspace, events, argv, hookCommand, findHookServer }) => {
  const state = findHookServer && tryOrUndefined(() => readJsonObject(workspace.stateFile));
  const server = findHookServer?.({
    since: TOOL_HOOKS_SINCE,
    servers: state?.mcpServers,
    canAnswer: (name) => !isServerOff(workspace, state, name) && !sharesHooksWithCursor(workspace),
  });
  return [
    {
      path: userSettingsPath(workspace),
      adds: "hooks, and permission to use carryover's tools",
      format: "json",
      entries: [
        ...hookEntries(events, (kind) => ({
          command: hookCommand,
          timeout: 10,
          toolHook: toolHook("claude-code", server, kind),
        })),
        {
          keys: ["permissions", "allow"],
          value: PERMISSION,
          findOwnParts: (item) => (item === PERMISSION ? [[]] : []),
        },
      ],
    },
    {
      path: workspace.stateFile,
      adds: "the MCP server",
      format: "json",
      entries: [serverEntry({ type: "stdio", ...serverCommand(argv) })],
    },
  ];
};
