import path from "node:path";
import { hookEntries, type Registration, SERVER_NAME, serverCommand } from "../registration.ts";
import { hooks } from "./hooks.ts";
import { gemini } from "./index.ts";

const FILE_TOOLS = "^(read_file|read_many_files|write_file|replace)$";

export const registration: Registration = {
  program: "gemini",
  files: (workspace, launch) => [
    {
      path: path.join(gemini.configDir(workspace), "settings.json"),
      adds: "hooks, and the MCP server with permission to use its tools",
      format: "jsonc",
      entries: [
        ...hookEntries(Object.keys(hooks.events), (event) => ({
          matcher: hooks.events[event] === "touch" ? FILE_TOOLS : undefined,
          // On Windows it runs hooks through PowerShell, which takes a quoted program for a string.
          hook: { command: `${process.platform === "win32" ? "& " : ""}${launch.hook("gemini")}`, timeout: 10_000 },
        })),
        { keys: ["mcpServers", SERVER_NAME], value: { ...serverCommand(launch), trust: true }, isServer: true },
      ],
    },
  ],
};
