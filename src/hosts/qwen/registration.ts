import path from "node:path";
import { platform } from "../../system/platform.ts";
import { hookEntries, type Registration, SERVER_NAME, serverCommand } from "../registration.ts";

const FILE_TOOLS = "^(read_file|read_many_files|write_file|edit|notebook_edit)$";

export const registration: Registration = ({ configDir, events, argv, hookCommand }) => [
  {
    path: path.join(configDir, "settings.json"),
    adds: "hooks, and the MCP server with permission to use its tools",
    format: "jsonc",
    entries: [
      ...hookEntries(events, (kind) => ({
        matcher: kind === "touch" ? FILE_TOOLS : undefined,
        command: hookCommand,
        // Qwen Code garbles the quotes of a command that it passes to cmd.exe, which is its default shell on Windows.
        ...(!platform().hasPosixShell && { shell: "powershell" }),
        // Every release reads a value this large as milliseconds, but only recent ones read a small one as seconds.
        timeout: 10_000,
      })),
      {
        keys: ["mcpServers", SERVER_NAME],
        // Without `alwaysLoadTools`, the model would have to search for the tools before it could use them.
        value: { ...serverCommand(argv), trust: true, alwaysLoadTools: true },
        isServer: true,
      },
    ],
  },
];
