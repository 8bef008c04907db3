import path from "node:path";
import { hookEntries, type Registration, serverCommand, serverEntry } from "../registration.ts";

/** Hooks see a tool under Claude Code's name for it, if there is one. */
const FILE_TOOLS = "^(Read|Edit|Write|view|edit|create|apply_patch|str_replace_editor)$";

export const registration: Registration = ({ configDir, events, argv, hookCommand }) => [
  {
    path: path.join(configDir, "hooks", "carryover.json"),
    adds: "hooks",
    format: "json",
    entries: [
      { keys: ["version"], value: 1, isRequired: true },
      ...hookEntries(events, (kind) => ({
        matcher: kind === "touch" ? FILE_TOOLS : undefined,
        command: hookCommand,
        timeout: 10,
      })),
    ],
  },
  {
    path: path.join(configDir, "mcp-config.json"),
    adds: "the MCP server",
    format: "jsonc",
    entries: [serverEntry({ type: "local", ...serverCommand(argv), tools: ["*"] })],
  },
];
