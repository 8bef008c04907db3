import { readTextOrEmpty } from "../../system/files.ts";
import { relativePosix } from "../../system/paths.ts";
import type { Check } from "../check.ts";
import { filesSkippedFor } from "../project-memory.ts";

const MAX_POINTER_LINES = 3;
/** A file in another tool's hidden folder is for that tool, and one among assets is shipped with the program. */
const NOT_FOR_CLAUDE =
  /(?:^|\/)(?:\.(?!github\/|claude\/)\w[\w-]*\/|(?:assets|resources|rules|prompts|templates)\/AGENTS)/;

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
      // Nothing is lost if the file is a copy, or only points other agents to the main file.
      const lost = contentLines(readTextOrEmpty(path)).filter((line) => !loaded.has(line));
      const isPointer = lost.length <= MAX_POINTER_LINES && lost.some((line) => /(?:CLAUDE|AGENTS)\.md/.test(line));
      const name = relativePosix(memory.workspace.cwd, path);
      if (lost.length === 0 || isPointer || NOT_FOR_CLAUDE.test(name)) continue;
      const isNamed = memory.instructions.some(({ text }) => text.includes(name));
      // Instructions that name a nested file also say when to read it.
      if (isNamed && /^\w.*\//.test(name)) continue;
      const mention = isNamed ? " A mention of it does not load it, so the agent may never open it." : "";
      yield { path, message: `Claude Code does not load this file. ${reason}${mention}`, fix };
    }
  },
} satisfies Check;
