import path from "node:path";
import type { Repository } from "./repository.ts";
import { JOBS, type RepositoryCommand } from "./source.ts";
import { ci } from "./sources/ci.ts";
import { go } from "./sources/go.ts";
import { gradle, maven, sbt } from "./sources/jvm.ts";
import { just, make } from "./sources/make.ts";
import { node } from "./sources/node.ts";
import { python } from "./sources/python.ts";
import { rust } from "./sources/rust.ts";

const TASK_RUNNERS = [make, just];
const TOOLCHAINS = [node, python, rust, go, gradle, maven, sbt];
const NOT_A_PART =
  /^(node_modules|vendor|third_party|examples?|samples?|tests?|fixtures|dist|build|target|android|ios)$/;
const MAX_PARTS = 4;
const MAX_FROM_CI = 8;

/** A task runner's target is how the project wants a job done, so it replaces the toolchain's command. */
function fromManifests(repository: Repository): RepositoryCommand[] {
  const tasks = TASK_RUNNERS.flatMap((source) => source(repository));
  const others = TOOLCHAINS.flatMap((source) => source(repository));
  return [...tasks, ...others.filter(({ job }) => !tasks.some((task) => task.job === job))];
}

/** For a repository whose manifests lie one folder down, as in `server/` and `web/`. */
function fromParts(repository: Repository): RepositoryCommand[] {
  const parts = repository.subfolders().map((part) => {
    const name = path.basename(part.dir);
    const commands = NOT_A_PART.test(name) ? [] : fromManifests(part);
    return commands.map(({ job, run, from }) => ({ job, run: `cd ${name} && ${run}`, from: `${name}/${from}` }));
  });
  return parts
    .filter((commands) => commands.length > 0)
    .slice(0, MAX_PARTS)
    .flat();
}

const spelling = (run: string): string => run.replace(/^(npm|pnpm|yarn) run /, "$1 ");

/** The repository's commands, and those that its CI runs besides. */
export function findCommands(repository: Repository): Record<"commands" | "ci", RepositoryCommand[]> {
  const own = fromManifests(repository);
  const commands = (own.length > 0 ? own : fromParts(repository)).sort(
    (a, b) => JOBS.indexOf(a.job) - JOBS.indexOf(b.job),
  );
  const known = new Set(commands.map(({ run }) => spelling(run)));
  const besides = ci(repository).filter(({ run }) => !known.has(spelling(run)) && known.add(spelling(run)));
  return { commands, ci: besides.slice(0, MAX_FROM_CI) };
}
