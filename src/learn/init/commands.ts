// Collects the commands that build, test and check a repository. Each kind of manifest has a reader in sources/.
import path from "node:path";
import { groupBy, uniqueBy } from "../../system/collections.ts";
import { checkAssumptions, findOwnWay } from "./assumptions.ts";
import type { Repository } from "./repository.ts";
import { JOBS, type Reference, type RepositoryCommand } from "./source.ts";
import { ci } from "./sources/ci.ts";
import { composer } from "./sources/composer.ts";
import { findGuideSections, guides } from "./sources/guides.ts";
import { just, make } from "./sources/make.ts";
import { node } from "./sources/node.ts";
import { python } from "./sources/python.ts";
import { go, gradle, maven, rust, sbt } from "./sources/toolchains.ts";

const TASK_RUNNERS = [make, just];
const MANIFESTS = [node, composer, python, rust, go, gradle, maven, sbt];
const SKIPPED_FOLDER =
  /^(node_modules|vendor|docs?|third_party|examples?|samples?|tests?|fixtures|dist|build|target|android|ios)$/;
/** With one of these at the top, the project is built there, and a manifest in a subfolder is for a side tool. */
const OTHER_BUILD_FILE =
  /^(CMakeLists\.txt|configure(\.ac)?|meson\.build|build\.zig|Gemfile|composer\.json|mix\.exs|Package\.swift|pubspec\.yaml)$|\.(slnx?|cabal)$/;
const MAX_SUBFOLDERS = 4;
const MAX_FROM_CI = 8;
const MAX_PER_JOB = 3;

/** A make or just target is how the project wants a job done, so it replaces the toolchain's default command. */
function fromManifests(repository: Repository): RepositoryCommand[] {
  const tasks = TASK_RUNNERS.flatMap((source) => source(repository));
  const others = MANIFESTS.flatMap((source) => source(repository));
  return [...tasks, ...others.filter(({ job }) => !tasks.some((task) => task.job === job))];
}

/** Reads a repository whose manifests are one folder down, as in `server/` and `web/`. */
function fromSubfolders(repository: Repository): RepositoryCommand[] {
  const commandsByFolder = repository.subfolders().map((subfolder) => {
    const name = path.basename(subfolder.dir);
    const commands = SKIPPED_FOLDER.test(name) ? [] : fromManifests(subfolder);
    return commands.map((each) => ({ ...each, run: `cd ${name} && ${each.run}`, from: `${name}/${each.from}` }));
  });
  return commandsByFolder
    .filter((commands) => commands.length > 0)
    .slice(0, MAX_SUBFOLDERS)
    .flat();
}

const normalize = (run: string): string => run.replace(/^(npm|pnpm|yarn) run /, "$1 ");

const firstOfEachJob = (commands: RepositoryCommand[]): RepositoryCommand[] =>
  [...groupBy(commands, ({ job }) => job).values()].flatMap((all) => all.slice(0, MAX_PER_JOB));

/** Returns the commands from the repository's manifests and guides, and the additional ones that its CI runs. */
function listCommands(repository: Repository): Record<"commands" | "ci", RepositoryCommand[]> {
  const [inCi, inGuides, atTop] = [ci(repository), guides(repository), fromManifests(repository)];
  const isBuiltAtTop = atTop.length > 0 || repository.has(OTHER_BUILD_FILE);
  const declared = checkAssumptions(isBuiltAtTop ? atTop : fromSubfolders(repository), [...inCi, ...inGuides]);
  const known = new Set(declared.map(({ run }) => normalize(run)));
  const isNew = ({ run }: RepositoryCommand): boolean => !known.has(normalize(run)) && !!known.add(normalize(run));
  const onlyInCi = firstOfEachJob(inCi.filter(isNew)).slice(0, MAX_FROM_CI);
  // Nothing keeps a guide true, so it speaks only for a job that no script, target or CI step does.
  const covered = new Set([...declared, ...onlyInCi].flatMap(({ job, assumed }) => (assumed ? [] : job)));
  const onlyInGuides = firstOfEachJob(inGuides.filter((command) => !covered.has(command.job) && isNew(command)));
  const commands = [...declared, ...onlyInGuides].sort((a, b) => JOBS.indexOf(a.job) - JOBS.indexOf(b.job));
  return { commands, ci: onlyInCi };
}

export interface Commands {
  commands: RepositoryCommand[];
  /** The commands that CI runs and that are not in `commands`. */
  ci: RepositoryCommand[];
  /** Where to read about a job that no command was found for. */
  references: Reference[];
}

export function findCommands(repository: Repository): Commands {
  const { commands, ci } = listCommands(repository);
  const stated = [...commands, ...ci].filter(({ assumed }) => !assumed);
  const evidence = commands.map((command) => (command.assumed ? findOwnWay(repository, command, stated) : undefined));
  const references = [...findGuideSections(repository), ...evidence.flatMap((each) => each ?? [])];
  const key = ({ from, heading }: Reference): string => `${from}#${heading}`;
  const needed = references.filter(({ job }) => !stated.some((command) => command.job === job));
  return {
    commands: commands.filter((_, i) => !evidence[i]),
    ci,
    references: uniqueBy(needed, key),
  };
}
