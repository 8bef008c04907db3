import type { SkippedFile } from "../../instructions/types.ts";
import { readTextOrEmpty } from "../../system/files.ts";
import { listFirst } from "../../system/format.ts";
import { relativePosix } from "../../system/paths.ts";
import type { Check, Problem } from "../check.ts";
import { isForOtherReaders } from "../evidence/files/other-readers.ts";
import { isSample } from "../evidence/files/samples.ts";
import { filesSkippedFor, type ProjectMemory } from "../project-memory.ts";
import { isSilenced } from "../silence.ts";

const CODE = "shadowed-agents-file";
const MAX_NAMED = 5;
/** A sentence that points to another file may wrap over this many lines. */
const LINES_PER_POINTER = 3;

const contentLines = (text: string): string[] =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line && !/^(#|<!--)/.test(line));

/** Lists the skipped files that have instructions which Claude Code would otherwise get. */
function listLostFiles(memory: ProjectMemory): SkippedFile[] {
  const shadowed = filesSkippedFor(memory, "shadowed");
  const loaded = new Set(shadowed.length > 0 ? memory.instructions.flatMap(({ text }) => contentLines(text)) : []);
  return shadowed.filter(({ path }) => {
    const text = readTextOrEmpty(path);
    // Nothing is lost if the file is a copy, or only points other agents to the main file.
    const lost = contentLines(text).filter((line) => !loaded.has(line));
    const pointers = lost.filter((line) => /(?:CLAUDE|AGENTS)\.md/.test(line));
    if (lost.length <= pointers.length * LINES_PER_POINTER || isForOtherReaders(memory, path, text)) return false;
    return !isSample(memory, path) && !isSilenced(memory, { code: CODE, path });
  });
}

export default {
  code: CODE,
  severity: "warning",
  *find(memory) {
    const nested: (Problem & { name: string })[] = [];
    for (const { path, reason, fix = "" } of listLostFiles(memory)) {
      const name = relativePosix(memory.workspace.cwd, path);
      const message = `Claude Code does not load this file. ${reason}`;
      const isNested = /^(?!\.\.\/|\.claude\/).*\//.test(name);
      const isNamed = memory.instructions.some(
        ({ text, file }) => (isNested || file.when === "start") && text.includes(name),
      );
      const mention = isNamed ? " A mention of it does not load it, so the agent may never open it." : "";
      if (!isNested) yield { path, message: message + mention, fix };
      // Instructions that name a nested file also say when to read it.
      else if (!isNamed) nested.push({ path, message, fix, name });
    }
    // A project may have one in every folder. They have one cause and one setting loads them all, so they are one finding.
    const [first, ...others] = nested;
    const names = others.map(({ name }) => name);
    const more = names.length > 0 ? ` The same goes for ${listFirst(names, MAX_NAMED)}.` : "";
    if (first) yield { path: first.path, message: first.message + more, fix: first.fix };
  },
} satisfies Check;
