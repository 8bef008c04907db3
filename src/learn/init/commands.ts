// Collects the commands that build, test and check a repository. Each kind of manifest has a reader in sources/.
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
const SKIPPED_FOLDER =
  /^(node_modules|vendor|third_party|examples?|samples?|tests?|fixtures|dist|build|target|android|ios)$/;
const MAX_SUBFOLDERS = 4;
const MAX_FROM_CI = 8;

/** A make or just target is how the project wants a job done, so it replaces the toolchain's default command. */
function fromManifests(repository: Repository): RepositoryCommand[] {
  const tasks = TASK_RUNNERS.flatMap((source) => source(repository));
  const others = TOOLCHAINS.flatMap((source) => source(repository));
  return [...tasks, ...others.filter(({ job }) => !tasks.some((task) => task.job === job))];
}

/** Reads a repository whose manifests are one folder down, as in `server/` and `web/`. */
function fromSubfolders(repository: Repository): RepositoryCommand[] {
  const commandsByFolder = repository.subfolders().map((subfolder) => {
    const name = path.basename(subfolder.dir);
    const commands = SKIPPED_FOLDER.test(name) ? [] : fromManifests(subfolder);
    return commands.map(({ job, run, from }) => ({ job, run: `cd ${name} && ${run}`, from: `${name}/${from}` }));
  });
  return commandsByFolder
    .filter((commands) => commands.length > 0)
    .slice(0, MAX_SUBFOLDERS)
    .flat();
}

const normalize = (run: string): string => run.replace(/^(npm|pnpm|yarn) run /, "$1 ");

/** Returns the commands from the repository's manifests, and the additional ones that its CI runs. */
export function findCommands(repository: Repository): Record<"commands" | "ci", RepositoryCommand[]> {
  const topLevel = fromManifests(repository);
  const commands = (topLevel.length > 0 ? topLevel : fromSubfolders(repository)).sort(
    (a, b) => JOBS.indexOf(a.job) - JOBS.indexOf(b.job),
  );
  const known = new Set(commands.map(({ run }) => normalize(run)));
  const onlyInCi = ci(repository).filter(({ run }) => !known.has(normalize(run)) && known.add(normalize(run)));
  return { commands, ci: onlyInCi.slice(0, MAX_FROM_CI) };
}
