import path from "node:path";
import { hookEntries, type Registration, SERVER_NAME, serverCommand } from "../registration.ts";

export const registration: Registration = ({ configDir, events, argv, hookCommand, variables }) => [
  {
    path: path.join(configDir, "hooks.json"),
    adds: "hooks",
    format: "json",
    entries: hookEntries(events, (kind) => ({
      command: hookCommand,
      // Codex's own size limit would leave no room for a full index.
      ...(!kind.endsWith("-end") && { timeout: 10, additionalContextLimit: 0 }),
      // Codex gives this event one second by default, and three at most.
      ...(kind === "session-end" && { timeout: 3 }),
    })),
  },
  {
    path: path.join(configDir, "config.toml"),
    adds: "the MCP server",
    format: "toml",
    table: ["mcp_servers", SERVER_NAME],
    // Codex passes few variables besides HOME and PATH to a server, unless they are listed.
    values: { ...serverCommand(argv), env_vars: variables },
  },
];
