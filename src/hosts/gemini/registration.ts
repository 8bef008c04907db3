import path from "node:path";
import { hookEntries, type Registration, SERVER_NAME, serverCommand } from "../registration.ts";

const FILE_TOOLS = "^(read_file|read_many_files|write_file|replace)$";

export const registration: Registration = ({ configDir, events, argv, hookCommand }) => [
  {
    path: path.join(configDir, "settings.json"),
    adds: "hooks, and the MCP server with permission to use its tools",
    format: "jsonc",
    entries: [
      ...hookEntries(events, (kind) => ({
        matcher: kind === "touch" ? FILE_TOOLS : undefined,
        command: hookCommand,
        timeout: 10_000,
      })),
      { keys: ["mcpServers", SERVER_NAME], value: { ...serverCommand(argv), trust: true }, isServer: true },
    ],
  },
];
