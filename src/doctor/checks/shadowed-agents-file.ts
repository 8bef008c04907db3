import { readTextOrEmpty } from "../../system/files.ts";
import { relativePosix } from "../../system/paths.ts";
import type { Check } from "../check.ts";
import { isForOtherReaders } from "../evidence/other-readers.ts";
import { filesSkippedFor } from "../project-memory.ts";

/** A sentence that points to another file may wrap over this many lines. */
const LINES_PER_POINTER = 3;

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
      const pointers = lost.filter((line) => /(?:CLAUDE|AGENTS)\.md/.test(line));
      const name = relativePosix(memory.workspace.cwd, path);
      if (lost.length <= pointers.length * LINES_PER_POINTER || isForOtherReaders(memory, path, text)) continue;
      const isNamed = memory.instructions.some((one) => one.text.includes(name));
      // Instructions that name a nested file also say when to read it.
      if (isNamed && /^\w.*\//.test(name)) continue;
      const mention = isNamed ? " A mention of it does not load it, so the agent may never open it." : "";
      yield { path, message: `Claude Code does not load this file. ${reason}${mention}`, fix };
    }
  },
} satisfies Check;
