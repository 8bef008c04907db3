import path from "node:path";
import { flatHookEntries, type Registration, serverCommand, serverEntry } from "../registration.ts";

export const registration: Registration = ({ configDir, events, argv, hookCommand }) => [
  {
    path: path.join(configDir, "hooks.json"),
    adds: "hooks",
    format: "jsonc",
    entries: [
      { keys: ["version"], value: 1, isRequired: true },
      // The tool hook has no matcher, because any call may have to carry the answer to a prompt.
      ...flatHookEntries(events, {
        command: hookCommand,
        timeout: 10,
      }),
    ],
  },
  {
    path: path.join(configDir, "mcp.json"),
    adds: "the MCP server",
    format: "jsonc",
    entries: [serverEntry({ type: "stdio", ...serverCommand(argv) })],
  },
];
