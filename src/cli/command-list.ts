import type { Command } from "./command.ts";

/** The commands, grouped as `--help --all` shows them. Each name is a file in `commands/`. */
export const COMMAND_GROUPS: Record<string, string[]> = {
  Look: ["overview", "context", "why", "notes", "search", "sessions", "projects", "ui"],
  "Carry on": ["continue"],
  Remember: ["remember", "edit", "forget", "promote", "move", "history", "undo", "init"],
  "Keep healthy": ["doctor", "audit", "learn", "review"],
  "Set up": ["install", "uninstall", "sync", "on", "off", "trust", "archive", "completion"],
  Seldom: ["relink", "sweep", "purge", "chat", "try", "requests", "hook", "mcp"],
};

export const COMMAND_NAMES = Object.values(COMMAND_GROUPS).flat();

/** The commands that a plain `--help` shows. */
export const DAILY_COMMANDS = [
  "context",
  "why",
  "notes",
  "search",
  "sessions",
  "ui",
  "continue",
  "remember",
  "undo",
  "doctor",
  "review",
  "install",
];

export const loadCommand = async (name: string): Promise<Command> => (await import(`./commands/${name}.ts`)).default;
