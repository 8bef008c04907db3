import { loadAll } from "js-yaml";
import { isObject, valueAt } from "../../../system/files.ts";
import { type CommandSource, findJob, type Job } from "../source.ts";

const MAX_COMMAND_CHARS = 120;
/** Known tools, listed under the name of the script that would run them. */
const TOOLS: Record<string, RegExp> = {
  test: /^(pytest|vitest|jest|tox|nextest|rspec|phpunit|unittest)$/,
  lint: /^(clippy|vet|eslint|flake8|pylint|golangci-lint|staticcheck|rubocop|shellcheck|biome|ruff)$/,
  typecheck: /^pyright$/,
  format: /^(prettier|black|gofmt)$/,
};
/** After a line that is not a plain command, such as `cd`, `export`, `if` or an open quote, a line may mean anything. */
const PLAIN_COMMAND =
  /^(?!(?:cd|pushd|export|source|\.|if|for|while|case|function)\s|\w+=\S*$)(?:[^"'`<(){}]|"[^"]*"|'[^']*'|\$\{\{[^{}]*\}\})*$/;
/** Matches commands that need CI's variables, publish something, or are not build steps. */
const NOT_FOR_LOCAL_USE =
  /[$`<>|;&%]|\.\.\/(?!\.)|--(version|help)\b|\b(install|add|ci$|deploy|publish|release|push|upload)\b|^((echo|printf|which|test|mkdir|cp|mv|rm|ls|cat|chmod|git|gh|docker|sudo|curl)\b)/;

function guessJob(line: string): Job | undefined {
  const words = line.split(/\s+/, 5).map((word) => word.replace(/^.*\/|\.sh$/g, ""));
  const names = words.map((word) => Object.keys(TOOLS).find((name) => TOOLS[name]?.test(word)) ?? word);
  const jobs = names.flatMap((name) => findJob(name) ?? []).filter((job) => job !== "Run" && job !== "Set up");
  return jobs.includes("Format") ? "Format" : jobs[0];
}

/** Whether the scripts of a workflow, job or step are not for a shell at the top of the checkout, or are switched off. */
function runsElsewhere(value: object): boolean {
  const steps = valueAt(value, "steps");
  const movesCheckout = (step: unknown): boolean =>
    String(valueAt(step, "uses")).startsWith("actions/checkout") &&
    Boolean(valueAt(step, "with", "path") ?? valueAt(step, "with", "repository"));
  return (
    Boolean(valueAt(value, "working-directory") ?? valueAt(value, "defaults", "run", "working-directory")) ||
    Boolean(valueAt(value, "run", "working_directory")) ||
    (Array.isArray(steps) && steps.some(movesCheckout)) ||
    /^(python|node|ruby)/.test(String(valueAt(value, "shell"))) ||
    valueAt(value, "if") === false
  );
}

/** Collects the scripts under `run` and `script` keys. */
function collectScripts(value: unknown, seen = new Set<unknown>()): string[] {
  // YAML aliases can make the same value appear any number of times.
  if (typeof value !== "object" || value === null || seen.has(value) || runsElsewhere(value)) return [];
  seen.add(value);
  // A step with variables of its own is not the same command without them.
  const isComplete = isObject(value) && !value.env && !valueAt(value, "run", "environment");
  const own = isComplete ? [value.before_script, value.run, value.script, valueAt(value, "run", "command")] : [];
  const script = own
    .flat(2)
    .filter((line) => typeof line === "string")
    .join("\n");
  // These hold inputs and settings, whose `run` or `script` need not be a command.
  const inner = Object.entries(value).filter(([key]) => !/^(with|strategy|env)$/.test(key));
  return [script, ...inner.flatMap(([, each]) => collectScripts(each, seen))];
}

function listPlainCommands(script: string): string[] {
  const lines = script.replace(/(?:(?<! ) +)?\\\n */g, " ").split("\n");
  const commands = lines.map((line) => line.replace(/(?:^|\s)#.*/, "").trim());
  const end = commands.findIndex((command) => !PLAIN_COMMAND.test(command) || /[;&] ?cd /.test(command));
  return end < 0 ? commands : commands.slice(0, end);
}

/** A workflow that runs only on a schedule or by hand does not check a change. */
function checksChanges(workflow: unknown): boolean {
  const on = valueAt(workflow, "on") ?? "push";
  const events = isObject(on) ? Object.keys(on) : [on].flat();
  return events.some((event) => ["push", "pull_request", "merge_group", "workflow_call"].includes(event as string));
}

/** CI services accept a closing bracket directly under its key, which strict YAML wants indented further. */
const parseWorkflows = (text: string): unknown[] =>
  loadAll(text.replace(/^ *[\]}],? *$/gm, "  $&"), { json: true }).filter(checksChanges);

export const ci: CommandSource = (repository) =>
  [
    ...repository.files(/^(?!.*(release|deploy|publish)).*\.ya?ml$/i, ".github/workflows"),
    ...repository.files(/^\.gitlab-ci\.yml$/),
    ...repository.files(/^config\.yml$/, ".circleci"),
  ].flatMap((from) =>
    collectScripts(repository.parsed(from, parseWorkflows))
      .flatMap(listPlainCommands)
      .flatMap((run) => {
        const job = run.length <= MAX_COMMAND_CHARS && !NOT_FOR_LOCAL_USE.test(run) && guessJob(run);
        return job ? { job, run, from } : [];
      }),
  );
