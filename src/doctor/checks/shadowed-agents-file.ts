import { readTextOrEmpty } from "../../system/files.ts";
import type { Check } from "../check.ts";
import { filesSkippedFor } from "../project-memory.ts";

const MAX_POINTER_LINES = 3;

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
      // Nothing is lost if the file is a copy, or only points other agents to CLAUDE.md.
      const lost = contentLines(readTextOrEmpty(path)).filter((line) => !loaded.has(line));
      const isPointer = lost.length <= MAX_POINTER_LINES && lost.some((line) => line.includes("CLAUDE.md"));
      if (lost.length > 0 && !isPointer) yield { path, message: `Claude Code never sees this file. ${reason}`, fix };
    }
  },
} satisfies Check;
