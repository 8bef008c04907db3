import path from "node:path";
import type { JsonObject } from "../../system/files.ts";
import { hookEntries, type Registration, serverCommand, serverEntry } from "../registration.ts";

/** Qwen Code has the same settings file. `extra` has further fields for each hook and for the server. */
export const registerInSettings =
  (fileTools: string, extra: { hook?: JsonObject; server?: JsonObject } = {}): Registration =>
  ({ configDir, events, argv, hookCommand }) => [
    {
      path: path.join(configDir, "settings.json"),
      adds: "hooks, and the MCP server with permission to use its tools",
      format: "jsonc",
      entries: [
        ...hookEntries(events, (kind) => ({
          matcher: kind === "touch" ? fileTools : undefined,
          command: hookCommand,
          ...extra.hook,
          // Both hosts read a value this large as milliseconds. Only recent releases of Qwen Code also accept seconds.
          timeout: 10_000,
        })),
        serverEntry({ ...serverCommand(argv), trust: true, ...extra.server }),
      ],
    },
  ];

export const registration = registerInSettings("^(read_file|read_many_files|write_file|replace)$");
