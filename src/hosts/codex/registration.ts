import path from "node:path";
import { hookEntries, type Registration, SERVER_NAME, serverCommand } from "../registration.ts";
import { hooks } from "./hooks.ts";
import { codex } from "./index.ts";

/** Codex starts a server with little but HOME and PATH. */
const FORWARDED = [
  "CARRYOVER_HOME",
  "CARRYOVER_MANAGED_DIR",
  "CLAUDE_CONFIG_DIR",
  "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
  "CLAUDE_CODE_PROJECT_DIR_NAME",
  "CODEX_HOME",
  "GEMINI_CLI_HOME",
  "XDG_DATA_HOME",
];

export const registration: Registration = {
  program: "codex",
  files: (workspace, launch) => [
    {
      path: path.join(codex.configDir(workspace), "hooks.json"),
      adds: "hooks",
      format: "json",
      entries: hookEntries(Object.keys(hooks.events), (event) => {
        const ends = hooks.events[event]?.endsWith("-end");
        return {
          hook: {
            command: launch.hook("codex"),
            // Codex's own cap would leave no room for a full index.
            ...(!ends && { timeout: 10, additionalContextLimit: 0 }),
            // Codex gives this event one second by default, and three at most.
            ...(event === "SessionEnd" && { timeout: 3 }),
          },
        };
      }),
    },
    {
      path: path.join(codex.configDir(workspace), "config.toml"),
      adds: "the MCP server",
      format: "toml",
      table: ["mcp_servers", SERVER_NAME],
      values: { ...serverCommand(launch), env_vars: FORWARDED },
    },
  ],
  leftToUser: "Start `codex` once and trust the new hooks when it asks. Until then it skips them without a word.",
};
