import path from "node:path";
import { type Registration, serverCommand, serverEntry } from "../registration.ts";
import { renderExtension } from "./extension.ts";

export const registration: Registration = ({ configDir, argv }) => [
  {
    path: path.join(configDir, "extensions", "carryover.js"),
    adds: "an extension that runs the hooks",
    format: "whole",
    text: renderExtension([...argv, "hook", "pi"]),
  },
  {
    path: path.join(configDir, "mcp.json"),
    adds: "the MCP server",
    format: "json",
    // Without this exposure, the model can reach the tools only by writing a script.
    entries: [serverEntry({ ...serverCommand(argv), exposure: "direct" })],
  },
];
