// A toolchain's default command stands only where the repository shows no way of its own.
import type { Repository } from "./repository.ts";
import type { Reference, RepositoryCommand } from "./source.ts";
import { listWorkflows } from "./sources/ci.ts";
import { findGuideSections } from "./sources/guides.ts";

const BUILD_OR_TEST =
  /\b(?:(?:cargo|go) (?:build|test|nextest)|(?:gradlew?|mvnw?|sbt)(?= .{0,200}\b(?:build|assemble|compile|package|install|test|check|verify)\b)|(?<!install .{0,200})pytest(?![-\w]))/;

/** Returns the tool that a command runs, so `pytest` for `uv run --extra dev pytest`, and `mvn` for `./mvnw test`. */
const toolOf = ({ run }: { run: string }): string | undefined =>
  /\b(?:cargo|go|gradle|mvn|sbt|pytest|tox|ruff|manage\.py)(?=w?\b)/.exec(run)?.[0];

/**
 * A usual command is only an assumption. Once the repository says how it calls a tool for a job, that replaces the
 * assumption. If it runs its tests in a way of its own, the tool's other usual commands may lack options too.
 */
export function checkAssumptions(commands: RepositoryCommand[], stated: RepositoryCommand[]): RepositoryCommand[] {
  const isStated = ({ run }: RepositoryCommand): boolean => stated.some((each) => each.run === run);
  const isReplaced = (command: RepositoryCommand): boolean =>
    command.assumed === true &&
    !isStated(command) &&
    stated.some((each) => toolOf(each) === toolOf(command) && each.job === command.job);
  const unusual = commands.filter((command) => command.job === "Test" && isReplaced(command)).map(toolOf);
  return commands.flatMap((command) => {
    if (!command.assumed) return command;
    const same = stated.find(({ run }) => run === command.run);
    return same ?? (isReplaced(command) || unusual.includes(toolOf(command)) ? [] : command);
  });
}

/** Finds a guide's section on the job, or a workflow that calls the tool in a way that cannot be given as a command. */
export function findOwnWay(
  repository: Repository,
  command: RepositoryCommand,
  stated: RepositoryCommand[],
): Reference | undefined {
  // What a build needs, its tests need too.
  const section = findGuideSections(repository).find(({ job }) => job === command.job || job === "Build");
  const isOwnCall = (line: string): boolean => {
    const call = /^\s*(?:#|(?:- )?name:)/.test(line) ? undefined : BUILD_OR_TEST.exec(line)?.[0];
    const isRead = [command, ...stated].some(({ run }) => line.replace(/["'\]}, ]{1,20}$/, "").endsWith(run));
    return call !== undefined && toolOf({ run: call }) === toolOf(command) && !isRead;
  };
  const from = listWorkflows(repository).find((name) => repository.text(name)?.split("\n").some(isOwnCall));
  return section ?? (from ? { job: command.job, from } : undefined);
}
