import { findGeneratedNotice } from "../../markdown/generated.ts";
import { readTextOrEmpty } from "../../system/files.ts";
import { relativePosix } from "../../system/paths.ts";
import type { Check } from "../check.ts";
import { filesSkippedFor } from "../project-memory.ts";

const MAX_POINTER_LINES = 3;
/** A file in another tool's hidden folder is for that tool, and one among assets is shipped with the program. */
const NOT_FOR_CLAUDE =
  /(?:^|\/)(?:\.(?!github\/|claude\/)\w[\w-]*\/|(?:assets|resources|rules|prompts|templates)\/AGENTS)/;

const OPENING_CHARS = 500;
const DERIVED =
  /\b(?:(?:generated|derived|distilled|copied|synced|adapted) from|(?:copy|mirror|summary) of|mirrors) \W{0,3}CLAUDE\.md/i;
const ADDRESSES_OTHER_AGENT =
  /\b(?:you are|(?:guidance|instructions) (?:to|for)) (?:OpenAI )?(?:Codex|Gemini|Copilot|Cursor)\b(?!, (?!an? )| and\b| or\b|\/)|\bCodex-(?:specific|only)/i;

/** Whether the file says that it is another agent's version of `CLAUDE.md`. Loading it too would do harm. */
function isForOtherAgent(text: string): boolean {
  const opening = text.slice(0, OPENING_CHARS);
  return (
    DERIVED.test(opening) ||
    ADDRESSES_OTHER_AGENT.test(opening) ||
    Boolean(findGeneratedNotice(text)?.includes("CLAUDE.md"))
  );
}

const contentLines = (text: string): string[] =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line && !/^(#|<!--)/.test(line));

export default {
  code: "shadowed-agents-file",
  severity: "warning",
  *find(memory) {
    const shadowed = filesSkippedFor(memory, "shadowed");
    const loaded = new Set(shadowed.length > 0 ? memory.instructions.flatMap(({ text }) => contentLines(text)) : []);
    for (const { path, reason, fix = "" } of shadowed) {
      const text = readTextOrEmpty(path);
      // Nothing is lost if the file is a copy, or only points other agents to the main file.
      const lost = contentLines(text).filter((line) => !loaded.has(line));
      const isPointer = lost.length <= MAX_POINTER_LINES && lost.some((line) => /(?:CLAUDE|AGENTS)\.md/.test(line));
      const name = relativePosix(memory.workspace.cwd, path);
      if (lost.length === 0 || isPointer || NOT_FOR_CLAUDE.test(name) || isForOtherAgent(text)) continue;
      const isNamed = memory.instructions.some((one) => one.text.includes(name));
      // Instructions that name a nested file also say when to read it.
      if (isNamed && /^\w.*\//.test(name)) continue;
      const mention = isNamed ? " A mention of it does not load it, so the agent may never open it." : "";
      yield { path, message: `Claude Code does not load this file. ${reason}${mention}`, fix };
    }
  },
} satisfies Check;
