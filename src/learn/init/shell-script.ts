// Picks the commands that build or check a project out of a shell script.
import { findJob, type Job, type RepositoryCommand } from "./source.ts";

const MAX_COMMAND_CHARS = 120;
/** Known tools, listed under the name of the script that would run them. */
const TOOLS: Record<string, RegExp> = {
  test: /^(pytest|vitest|jest|tox|nextest|ctest|rspec|phpunit|unittest)$/,
  lint: /^(clippy|vet|eslint|flake8|pylint|golangci-lint|staticcheck|rubocop|shellcheck|biome|ruff)$/,
  typecheck: /^pyright$/,
  format: /^(prettier|black|gofmt)$/,
};
/** After a line that is not a plain command, such as `cd`, `export`, `if` or an open quote, a line may mean anything. */
const PLAIN_COMMAND =
  /^(?!(?:cd|pushd|export|source|\.|if|for|while|case|function)\s|\w+=\S*$)(?:[^"'`<(){}]|"[^"]*"|'[^']*'|\$\{\{[^{}]*\}\})*$/;
/** Matches commands that need CI's variables, publish something, or are not build steps. */
const NOT_FOR_LOCAL_USE =
  /[$`<>|;&%]|\.\.\/(?!\.)|--(version|help)\b|\b(install|add|ci$|npm ci|deploy|publish|(?<!--)release|push|upload)\b|^((echo|printf|which|test|mkdir|cp|mv|rm|ls|cat|chmod|git|gh|docker|sudo|curl)\b)/;

/** In Maven, these phases build and test the project, whatever the words mean elsewhere. */
const MAVEN_BUILD = /^(?:mvn|\.\/mvnw)(?: (?:-[BVqeU]|-ntp|--batch-mode|clean)){0,5} (?:package|verify|install)$/;

function guessJob(line: string): Job | undefined {
  const words = line.split(/\s+/, 5).map((word) => word.replace(/^.*\/|\.sh$/g, ""));
  const names = words.map((word) => Object.keys(TOOLS).find((name) => TOOLS[name]?.test(word)) ?? word);
  const jobs = names.flatMap((name) => findJob(name) ?? []).filter((job) => job !== "Run" && job !== "Set up");
  return jobs.includes("Format") ? "Format" : jobs[0];
}

function listPlainCommands(script: string): string[] {
  const lines = script.replace(/(?:(?<! ) +)?\\\n */g, " ").split("\n");
  const commands = lines.map((line) => line.replace(/(?:^|\s)#.*/, "").trim());
  const end = commands.findIndex((command) => !PLAIN_COMMAND.test(command) || /[;&] ?cd /.test(command));
  return end < 0 ? commands : commands.slice(0, end);
}

/** Returns the lines that can be run as they stand, word for word. */
export const commandsInScript = (script: string, from: string): RepositoryCommand[] =>
  listPlainCommands(script).flatMap((run) => {
    if (MAVEN_BUILD.test(run)) return { job: "Build" as const, run, from };
    const job = run.length <= MAX_COMMAND_CHARS && !NOT_FOR_LOCAL_USE.test(run) && guessJob(run);
    return job ? { job, run, from } : [];
  });
