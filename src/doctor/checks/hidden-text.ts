import { lineFinder } from "../../markdown/lines.ts";
import { count } from "../../system/format.ts";
import type { Check } from "../check.ts";
import { findHiddenRuns, removeHiddenRuns } from "../evidence/files/hidden-characters.ts";

const codePointName = (char: string): string => `U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

export default {
  code: "hidden-text",
  severity: "warning",
  *find({ documents }) {
    for (const { path, text, file } of documents) {
      const found = findHiddenRuns(text);
      if (found.length === 0) continue;
      const [lineAt, runs] = [lineFinder(text), new Map<number, string>()];
      for (const { 0: run, index } of found) runs.set(lineAt(index), (runs.get(lineAt(index)) ?? "") + run);
      for (const [line, run] of runs) {
        const what = `${count([...run].length, "invisible character")} (${codePointName(run)})`;
        const message = `This line contains ${what}. The agent can read text that you cannot see.`;
        const fix = "Remove the invisible characters, and find out who added them.";
        yield { path, line, message, fix, repairable: file?.scope !== "managed" };
      }
    }
  },
  async repair(draft, problems) {
    const wanted = new Set(problems.map(({ path, line }) => `${line} ${path}`));
    for (const path of new Set(problems.map((problem) => problem.path))) {
      const text = await draft.read(path);
      if (text === null) continue;
      const lineAt = lineFinder(text);
      const isWanted = (offset: number): boolean => wanted.has(`${lineAt(offset)} ${path}`);
      await draft.write(path, removeHiddenRuns(text, isWanted));
    }
  },
} satisfies Check;
