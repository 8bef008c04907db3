import path from "node:path";
import { firstIn } from "../own-files.ts";
import { type Registration, SERVER_NAME } from "../registration.ts";
import { pluginText } from "./plugin.ts";

export const registration: Registration = ({ configDir, argv }) => [
  {
    path: path.join(configDir, "plugins", "carryover.js"),
    adds: "a plugin that runs the hooks",
    format: "whole",
    text: pluginText([...argv, "hook", "opencode"]),
  },
  {
    path: firstIn(configDir, ["opencode.json", "opencode.jsonc"])[0] ?? path.join(configDir, "opencode.json"),
    adds: "the MCP server",
    format: "jsonc",
    entries: [{ keys: ["mcp", SERVER_NAME], value: { type: "local", command: [...argv, "mcp"] }, isServer: true }],
  },
];
