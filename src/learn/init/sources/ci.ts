import { loadAll } from "js-yaml";
import { isObject, valueAt } from "../../../system/files.ts";
import type { Repository } from "../repository.ts";
import { commandsInScript } from "../shell-script.ts";
import type { CommandSource } from "../source.ts";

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

/** Such a step gathers evidence about a failure, and is not a check. */
const runsAfterFailure = (value: object): boolean =>
  /^(?:\$\{\{ ?)?failure\(\)|(?:outcome|conclusion|result) (?:!= 'success'|== 'failure')/.test(
    String(valueAt(value, "if")),
  ) ||
  [valueAt(value, "when"), valueAt(value, "run", "when")].some((when) => when === "on_failure" || when === "on_fail");

/** Collects the scripts under `run` and `script` keys. */
function collectScripts(value: unknown, seen = new Set<unknown>()): string[] {
  // YAML aliases can make the same value appear any number of times.
  if (typeof value !== "object" || value === null || seen.has(value) || runsElsewhere(value)) return [];
  if (runsAfterFailure(value)) return [];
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

/** A workflow that runs only on a schedule or by hand does not check a change. */
function checksChanges(workflow: unknown): boolean {
  const on = valueAt(workflow, "on") ?? "push";
  const events = isObject(on) ? Object.keys(on) : [on].flat();
  return events.some((event) => ["push", "pull_request", "merge_group", "workflow_call"].includes(event as string));
}

/** CI services accept a closing bracket directly under its key, which strict YAML wants indented further. */
const parseWorkflows = (text: string): unknown[] =>
  loadAll(text.replace(/^ *[\]}],? *$/gm, "  $&"), { json: true }).filter(checksChanges);

export const listWorkflows = (repository: Repository): string[] => [
  ...repository.files(/^(?!.*(release|deploy|publish|codeql)).*\.ya?ml$/i, ".github/workflows"),
  ...repository.files(/^\.gitlab-ci\.yml$/),
  ...repository.files(/^config\.yml$/, ".circleci"),
];

/** A path that the checkout lacks is usually made by an earlier step, so the command would fail alone. */
const namesMissingPath = (repository: Repository, run: string): boolean =>
  run
    .split(" ")
    .some(
      (word) => /^[\w.][\w./-]*$/.test(word) && word.includes("/") && !repository.exists(word.replace(/\/\.\.\.$/, "")),
    );

export const ci: CommandSource = (repository) =>
  listWorkflows(repository)
    .flatMap((from) =>
      collectScripts(repository.parsed(from, parseWorkflows)).flatMap((script) => commandsInScript(script, from)),
    )
    .filter(({ run }) => !namesMissingPath(repository, run));
