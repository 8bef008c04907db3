import type { TrialRun } from "../../chat/trial.ts";
import { paragraphs, table } from "../../terminal/layout.ts";
import { printError, style } from "../../terminal/output.ts";
import { parseWholeNumber } from "../arguments.ts";
import { defineCommand, usageError } from "../command.ts";

/** Returns two table cells for pattern `i`: its count in each run, and the mean. */
function countCells(runs: TrialRun[], i: number): string[] {
  const counts = runs.map((run) => run.counts[i] ?? 0);
  return [counts.join(" "), (counts.reduce((sum, n) => sum + n, 0) / counts.length).toFixed(1)];
}

export default defineCommand({
  summary: "See whether a rule changes an agent's answers",
  usage: "RULE",
  details:
    "It runs the task through your `claude -p`, or `carryover chat` if that is not installed. Each run spends tokens.",
  options: {
    task: { value: "PROMPT", help: "The prompt for each run (required)" },
    count: { value: "REGEX", multiple: true, help: "A pattern to count in each answer (required)" },
    runs: { value: "N", help: "How many runs to make with the rule, and again without it (default 3)" },
    model: { value: "NAME", help: "Use this model" },
  },
  async run({ args: [rule = ""], options: { task, count: patterns, runs, model }, memory }) {
    const example = `For example: carryover try "Never apologise" --task "The build broke" --count "[Ss]orry"`;
    if (!task?.trim() || !patterns) throw usageError(`${patterns ? "--task" : "--count"} is missing.`, example);
    const onProgress = (message: string): void => printError(style.dim(message));
    const { runTrial } = await import("../../chat/trial.ts");
    return runTrial(memory, { rule, task, patterns, model, onProgress, runs: parseWholeNumber("runs", runs) ?? 3 });
  },
  render({ patterns, without, with: withRule }) {
    const rows = patterns.map((pattern, i) => [pattern, ...countCells(without, i), ...countCells(withRule, i)]);
    return paragraphs(
      table(rows, { head: ["Count", "Without the rule", "Mean", "With the rule", "Mean"], right: [2, 4] }),
      style.dim("Answers vary, so a small difference may be chance. --json has each answer."),
    );
  },
});
