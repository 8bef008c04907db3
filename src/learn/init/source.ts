import type { Repository } from "./repository.ts";

/** The jobs that a command can do, and the usual script and target names for each. `init` lists them in this order. */
const NAMES = {
  "Set up": /^(setup|bootstrap|deps)$/,
  Build: /^(build|compile)$/,
  Run: /^(dev|start|serve|run)$/,
  Test: /^(tests?([:_-](unit|integration|e2e))?|e2e)$/,
  Lint: /^lint$/,
  "Check types": /^(type[:_-]?check|(check|test|lint)[:_-]types|tsc|mypy)$/,
  Format: /^(format|fmt)$/,
  Check: /^(check|verify|validate|ci)$/,
  Generate: /^(generate|codegen|gen)$/,
};

export type Job = keyof typeof NAMES;
export const JOBS = Object.keys(NAMES) as Job[];

export interface RepositoryCommand {
  job: Job;
  run: string;
  /** The file that the command was found in, relative to the top of the repository. */
  from: string;
  /** Set if the command is only the usual one for a file of that kind, and nothing in the repository states it. */
  assumed?: true;
}

/** A file, or a section of one, that shows how the project is built or tested. */
export interface Reference {
  job: Job;
  from: string;
  heading?: string;
}

/** Reads the commands of one kind of manifest. */
export type CommandSource = (repository: Repository) => RepositoryCommand[];

export const findJob = (name: string): Job | undefined =>
  JOBS.find((job) => NAMES[job].test(name.replace(/[:_-]all$/, "")));

/** Returns commands for the scripts or targets whose names match a job. */
export const scriptCommands = (from: string, names: string[], run: (name: string) => string): RepositoryCommand[] =>
  names.flatMap((name) => {
    // Beside `test`, a target named `tests` is often the step that only builds them.
    const job = name === "tests" && names.includes("test") ? undefined : findJob(name);
    return job ? { job, run: run(name), from } : [];
  });

/** Returns a toolchain's usual commands. Pass `false` for a job that the repository is not set up for. */
export const toolchainCommands = (from: string, runs: Partial<Record<Job, string | false>>): RepositoryCommand[] =>
  JOBS.flatMap((job) => (runs[job] ? { job, run: runs[job], from, assumed: true } : []));
