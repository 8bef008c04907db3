import { userSettingsPath } from "../../workspace/settings.ts";
import { hookEntries, type Registration, SERVER_NAME, serverCommand } from "../registration.ts";

const PERMISSION = `mcp__${SERVER_NAME}`;

export const registration: Registration = ({ workspace, events, argv, hookCommand }) => [
  {
    path: userSettingsPath(workspace),
    adds: "hooks, and permission to use carryover's tools",
    format: "json",
    entries: [
      ...hookEntries(events, () => ({ command: hookCommand, timeout: 10 })),
      { keys: ["permissions", "allow"], value: PERMISSION, findOwnParts: (item) => (item === PERMISSION ? [[]] : []) },
    ],
  },
  {
    path: workspace.stateFile,
    adds: "the MCP server",
    format: "json",
    entries: [{ keys: ["mcpServers", SERVER_NAME], value: { type: "stdio", ...serverCommand(argv) }, isServer: true }],
  },
];
