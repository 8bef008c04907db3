import type { Repository } from "./repository.ts";

/** What a command can be for, and the names that scripts and targets have for that. In the draft's order. */
const NAMES = {
  "Set up": /^(setup|bootstrap|deps)$/,
  Build: /^(build|compile)$/,
  Run: /^(dev|start|serve|run)$/,
  Test: /^(tests?([:_-](unit|integration|e2e))?|e2e)$/,
  Lint: /^lint$/,
  "Check types": /^(type[:_-]?check|check[:_-]types|tsc|mypy)$/,
  Format: /^(format|fmt)$/,
  "Check all": /^(check|verify|validate|ci)$/,
  Generate: /^(generate|codegen|gen)$/,
};

export type Job = keyof typeof NAMES;
export const JOBS = Object.keys(NAMES) as Job[];

export interface RepositoryCommand {
  job: Job;
  run: string;
  /** The file that shows it, from the top of the repository. */
  from: string;
}

/** Reads the commands of one kind of manifest. */
export type CommandSource = (repository: Repository) => RepositoryCommand[];

export const findJob = (name: string): Job | undefined => JOBS.find((job) => NAMES[job].test(name));

/** The scripts or targets whose names say what they are for. */
export const scriptCommands = (from: string, names: string[], run: (name: string) => string): RepositoryCommand[] =>
  names.flatMap((name) => {
    const job = findJob(name);
    return job ? { job, run: run(name), from } : [];
  });

/** A toolchain's own commands, less those that the repository gives no ground for. */
export const toolchainCommands = (from: string, runs: Partial<Record<Job, string | false>>): RepositoryCommand[] =>
  JOBS.flatMap((job) => (runs[job] ? { job, run: runs[job], from } : []));
