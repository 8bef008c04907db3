// Options and messages shared by the commands that change notes.
import type { ScopeOptions } from "../library/api.ts";
import type { Folding } from "../notes/index/fold.ts";
import { count, shellQuote } from "../system/format.ts";
import { lines, type ShortenPaths } from "../terminal/layout.ts";
import { style } from "../terminal/output.ts";

export const AGENT_OPTION = { agent: { value: "NAME", help: "Use this subagent's own memory" } } as const;

export const GLOBAL_OPTION = { global: { help: "Use the global notes, which every project gets" } } as const;

/** Turns `--global` into the library's option. */
export const scopeOption = ({ global }: FolderOptions): ScopeOptions => (global ? { scope: "global" } : {});

export const NEEDS_HOOKS = "No agent will see it yet, because no hooks are installed. Run `carryover install`.";

export const DESTINATION_OPTIONS = {
  to: { value: "SCOPE", choices: ["project", "local", "user", "rule"], help: "The instruction file to add it to" },
  paths: { value: "GLOB", multiple: true, help: "With --to rule: the files that the rule applies to" },
} as const;

export const SCOPE_HELP = [
  "With --to, `project` is the shared CLAUDE.md or AGENTS.md, `local` is your own CLAUDE.local.md, `user` applies",
  "to all your projects, and `rule` is a file in .claude/rules/ that loads only for the files in --paths.",
];

/** The options that select a memory folder. A suggested command must repeat them. */
export interface FolderOptions {
  directory?: string;
  agent?: string;
  global?: boolean;
}

/** Builds a command to suggest, such as `doctor --fix`, that acts on the same memory folder as this run. */
export function suggestCommand(command: string, { directory, agent, global }: FolderOptions): string {
  const option = (name: string, value: string | undefined): string => (value ? ` ${name} ${shellQuote(value)}` : "");
  return `carryover ${command}${option("-C", directory)}${option("--agent", agent)}${global ? " --global" : ""}`;
}

export const undoHint = (change: string | undefined, where: FolderOptions): string | undefined =>
  change && style.dim(`To undo: ${suggestCommand(`undo ${change}`, where)}`);

export function formatFolding(folding: Folding | undefined, short: ShortenPaths): string {
  const { moved = 0, pages = [], cutLines = 0 } = folding ?? {};
  const where = pages.length === 1 ? short(pages[0] ?? "") : count(pages.length, "index page");
  return lines(
    moved > 0 &&
      `The index was nearly full, so ${count(moved, "older entry", "older entries")} moved to ${where}, which it links to.`,
    cutLines > 0 &&
      style.yellow(
        `The text in MEMORY.md is over the size limit even without entries: ${count(cutLines, "line")} at its end will not load. Shorten it with \`carryover edit MEMORY.md\`.`,
      ),
  );
}
