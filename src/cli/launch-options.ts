import fs from "node:fs";
import type { InternalMemory, MemoryOptions } from "../library/api.ts";
import { printError } from "../terminal/output.ts";
import type { OptionValues } from "./command.ts";

/** Options that simulate how Claude Code was started, and which files its agent has opened. */
export const LAUNCH_OPTIONS = {
  touch: { value: "PATH", multiple: true, help: "As if the agent had opened this file" },
  "add-dir": { value: "DIR", multiple: true, help: "As if Claude Code were given this folder too" },
  settings: { value: "FILE|JSON", help: "As if Claude Code were given these settings" },
  "setting-sources": { value: "LIST", help: "Load only these sources: user, project or local, separated by commas" },
  bare: { help: "As if Claude Code were started with --bare" },
  "safe-mode": { help: "As if Claude Code were started with --safe-mode" },
} as const;

export const toMemoryOptions = (options: OptionValues<typeof LAUNCH_OPTIONS>): MemoryOptions => ({
  addDirs: options["add-dir"],
  settings: options.settings,
  settingSources: options["setting-sources"]?.split(",").flatMap((name) => name.trim() || []),
  bare: options.bare,
  safeMode: options["safe-mode"],
});

export function warnOfMissingFolders(memory: InternalMemory): void {
  for (const dir of memory.workspace().addDirs)
    if (!fs.existsSync(dir)) printError(`--add-dir: ${dir} does not exist.`);
}
