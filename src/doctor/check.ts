import type { Draft } from "../changes/draft.ts";
import type { ProjectMemory } from "./project-memory.ts";

/** An error: something does not reach the agent, or leaks. A warning: it may mislead the agent, or wastes its context. */
export type Severity = "error" | "warning";

export interface Problem {
  path: string;
  line?: number;
  /** What is wrong, and what follows from it. */
  message: string;
  fix: string;
  /** The other file or the name that it is about. */
  target?: string;
  /** `doctor --fix` can repair it. */
  repairable?: boolean;
  /** The text that the repair deletes. A repair deletes no words that are not quoted here. */
  removes?: string;
}

export interface Finding extends Problem {
  code: string;
  severity: Severity;
  /** With `allProjects`: the root of the project in which it was found. */
  project?: string;
}

export interface Check {
  code: string;
  severity: Severity;
  find(subject: ProjectMemory): Iterable<Problem> | Promise<Iterable<Problem>>;
  /** Drafts the repair of some of its repairable findings. */
  repair?(draft: Draft, problems: Problem[], subject: ProjectMemory): Promise<void>;
}
