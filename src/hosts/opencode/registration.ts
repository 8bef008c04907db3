import path from "node:path";
import { findFirstFile } from "../instruction-paths.ts";
import { type Registration, SERVER_NAME } from "../registration.ts";
import { renderPlugin } from "./plugin.ts";

export const registration: Registration = ({ configDir, argv }) => [
  {
    path: path.join(configDir, "plugins", "carryover.js"),
    adds: "a plugin that runs the hooks",
    format: "whole",
    text: renderPlugin([...argv, "hook", "opencode"]),
  },
  {
    path: findFirstFile(configDir, ["opencode.json", "opencode.jsonc"])[0] ?? path.join(configDir, "opencode.json"),
    adds: "the MCP server",
    format: "jsonc",
    entries: [{ keys: ["mcp", SERVER_NAME], value: { type: "local", command: [...argv, "mcp"] }, isServer: true }],
  },
];
