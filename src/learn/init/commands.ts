// Collects the commands that build, test and check a repository. Each kind of manifest has a reader in sources/.
import path from "node:path";
import { groupBy } from "../../system/collections.ts";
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
const TOOLCHAINS = [python, rust, go, gradle, maven, sbt];
const SKIPPED_FOLDER =
  /^(node_modules|vendor|docs?|third_party|examples?|samples?|tests?|fixtures|dist|build|target|android|ios)$/;
/** With one of these at the top, the project is built there, and a manifest in a subfolder is for a side tool. */
const OTHER_BUILD_FILE =
  /^(CMakeLists\.txt|configure(\.ac)?|meson\.build|build\.zig|Gemfile|composer\.json|mix\.exs|Package\.swift|pubspec\.yaml)$|\.(slnx?|cabal)$/;
const MAX_SUBFOLDERS = 4;
const MAX_FROM_CI = 8;
const MAX_FROM_CI_PER_JOB = 3;

const programOf = ({ run }: RepositoryCommand): string | undefined => run.split(" ", 1)[0];

/** If CI runs a toolchain's tests in its own way, the project may need options that the standard commands lack. */
function dropIfUnusual(standard: RepositoryCommand[], inCi: RepositoryCommand[]): RepositoryCommand[] {
  const test = standard.find(({ job }) => job === "Test");
  const own = inCi.filter((one) => test && one.job === "Test" && programOf(one) === programOf(test));
  if (own.length === 0 || own.some(({ run }) => run === test?.run)) return standard;
  return standard.filter((one) => one.job === "Set up" || !own.map(programOf).includes(programOf(one)));
}

/** A make or just target is how the project wants a job done, so it replaces the toolchain's default command. */
function fromManifests(repository: Repository, inCi: RepositoryCommand[] = []): RepositoryCommand[] {
  const tasks = TASK_RUNNERS.flatMap((source) => source(repository));
  const others = [...node(repository), ...TOOLCHAINS.flatMap((source) => dropIfUnusual(source(repository), inCi))];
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
  const inCi = ci(repository);
  const isBuiltAtTop = fromManifests(repository).length > 0 || repository.has(OTHER_BUILD_FILE);
  const commands = (isBuiltAtTop ? fromManifests(repository, inCi) : fromSubfolders(repository)).sort(
    (a, b) => JOBS.indexOf(a.job) - JOBS.indexOf(b.job),
  );
  const known = new Set(commands.map(({ run }) => normalize(run)));
  const onlyInCi = inCi.filter(({ run }) => !known.has(normalize(run)) && known.add(normalize(run)));
  const firstOfEach = [...groupBy(onlyInCi, ({ job }) => job).values()].flatMap((all) =>
    all.slice(0, MAX_FROM_CI_PER_JOB),
  );
  return { commands, ci: firstOfEach.slice(0, MAX_FROM_CI) };
}
