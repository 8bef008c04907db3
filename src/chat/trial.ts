// `carryover try`: runs the same task in fresh sessions with and without a rule, and counts matches in the answers.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { InternalMemory } from "../library/api.ts";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { withInterruptSignal } from "./interrupt.ts";
import { chooseRunner, loadsRule, type Runner, type TrialOptions } from "./trial-runners.ts";

const MAX_RUNS = 50;

export interface TrialRun {
  text: string;
  /** The number of matches of each pattern. */
  counts: number[];
}

export interface Trial extends Pick<TrialOptions, "rule" | "task" | "patterns"> {
  through: Runner["name"];
  without: TrialRun[];
  with: TrialRun[];
}

/** Uses the `u` flag if the pattern allows it, so that `\p{…}` and emoji work. */
function compile(pattern: string, flags = "gmu"): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch (cause) {
    if (flags !== "gm") return compile(pattern, "gm");
    throw new CarryoverError("bad-input", `${errorMessage(cause)}.`, {
      hint: "--count takes a JavaScript regular expression.",
    });
  }
}

/** Every run gets an `--add-dir` folder, so that runs with and without the rule differ only in its CLAUDE.md. */
function createAddedFolder(scratch: string, name: string, rule?: string): string {
  const dir = path.join(scratch, name);
  fs.mkdirSync(dir);
  if (rule) fs.writeFileSync(path.join(dir, "CLAUDE.md"), `${rule}\n`);
  return dir;
}

export async function runTrial(memory: InternalMemory, options: TrialOptions): Promise<Trial> {
  const { rule, task, patterns, runs, onProgress } = options;
  const expressions = patterns.map((pattern) => compile(pattern));
  if (runs > MAX_RUNS) throw new CarryoverError("too-large", `--runs is at most ${MAX_RUNS}.`);
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "carryover-try-")));
  try {
    const folders = { without: createAddedFolder(scratch, "a"), with: createAddedFolder(scratch, "b", rule) };
    if (!(await loadsRule(memory.workspace(), folders.with))) {
      throw new CarryoverError("bad-input", "The rule would not load, so there is nothing to compare.", {
        hint: "Give a rule with some text, and see `carryover context` for settings that turn instructions off.",
      });
    }
    const runner = await chooseRunner(memory, scratch, options);
    const trial: Trial = { rule, task, patterns, through: runner.name, without: [], with: [] };
    await withInterruptSignal(async (signal) => {
      for (let run = 1; run <= runs; run++) {
        for (const side of ["without", "with"] as const) {
          onProgress(`Run ${run} of ${runs} ${side} the rule, through ${runner.name}`);
          const text = await runner.run(folders[side], signal);
          const counts = expressions.map((expression) => text.match(expression)?.filter(Boolean).length ?? 0);
          trial[side].push({ text, counts });
        }
      }
    });
    return trial;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
