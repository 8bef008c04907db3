import { loadAll } from "js-yaml";
import { isObject, valueAt } from "../../../system/files.ts";
import { type CommandSource, findJob, type Job } from "../source.ts";

const LONGEST = 120;
/** A tool, by the name of the script that would run it. */
const TOOLS: Record<string, RegExp> = {
  test: /^(pytest|vitest|jest|tox|nextest|rspec|phpunit|unittest)$/,
  lint: /^(clippy|vet|eslint|flake8|pylint|golangci-lint|staticcheck|rubocop|shellcheck|biome|ruff)$/,
  typecheck: /^pyright$/,
  format: /^(prettier|black|gofmt)$/,
};
/** What needs CI's variables, ships something, or is not a build step at all. */
const NOT_FOR_HERE =
  /[$`<>|;&]|\b(install|add|ci$|deploy|publish|release|push|upload)\b|^(#|(echo|printf|cd|test|mkdir|cp|mv|rm|ls|cat|chmod|git|gh|docker|sudo|curl|if|for|export)\b)/;

function jobOf(line: string): Job | undefined {
  const words = line.split(/\s+/, 5).map((word) => word.replace(/^.*\/|\.sh$/g, ""));
  const names = words.map((word) => Object.keys(TOOLS).find((name) => TOOLS[name]?.test(word)) ?? word);
  const jobs = names.flatMap((name) => findJob(name) ?? []).filter((job) => job !== "Run" && job !== "Set up");
  return jobs.includes("Format") ? "Format" : jobs[0];
}

/** The scripts under `run` and `script` keys, but for those that start in another folder. */
function scriptsIn(value: unknown, seen = new Set<unknown>()): string[] {
  // With YAML's aliases, one value can be met any number of times.
  if (typeof value !== "object" || value === null || seen.has(value)) return [];
  seen.add(value);
  if (valueAt(value, "working-directory") || valueAt(value, "defaults", "run", "working-directory")) return [];
  const own = isObject(value) ? [value.run, value.script, valueAt(value, "run", "command")].flat() : [];
  const script = own.filter((line) => typeof line === "string").join("\n");
  return [script, ...Object.values(value).flatMap((inner) => scriptsIn(inner, seen))];
}

export const ci: CommandSource = (repository) =>
  [
    ...repository.files(/^(?!.*(release|deploy|publish)).*\.ya?ml$/i, ".github/workflows"),
    ...repository.files(/^\.gitlab-ci\.yml$/),
    ...repository.files(/^config\.yml$/, ".circleci"),
  ].flatMap((from) =>
    scriptsIn(repository.parsed(from, (text) => loadAll(text, { json: true })))
      .flatMap((script) => script.split(/^[ \t]*(?:cd|pushd) /m, 1))
      .flatMap((script) => script.replace(/(?:(?<! ) +)?\\\n */g, " ").split("\n"))
      .flatMap((line) => {
        const run = line.trim();
        const job = run.length <= LONGEST && !NOT_FOR_HERE.test(run) && jobOf(run);
        return job ? { job, run, from } : [];
      }),
  );
