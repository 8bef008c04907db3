import type { Draft } from "../changes/draft.ts";
import type { ProjectMemory } from "./project-memory.ts";

/** An error: text does not reach the agent, or leaks. A warning: text may mislead the agent or waste context. */
export type Severity = "error" | "warning";

/** What a check reports. `diagnose` turns it into a `Finding` by adding the check's code and severity. */
export interface Problem {
  path: string;
  line?: number;
  message: string;
  fix: string;
  /** The other file, or the name, that the problem is about. */
  target?: string;
  /** Whether `doctor --fix` can repair it. */
  repairable?: boolean;
  /** The text that the repair deletes. A repair never deletes words that are not quoted here. */
  removes?: string;
}

export interface Finding extends Problem {
  code: string;
  severity: Severity;
  /** The root of the project in which it was found. It is set only with `allProjects`. */
  project?: string;
  /** The subagent in whose memory it was found, if the memory was opened without `agent`. */
  agent?: string;
}

export interface Check {
  code: string;
  severity: Severity;
  find(memory: ProjectMemory): Iterable<Problem> | Promise<Iterable<Problem>>;
  /** Adds the repairs for the given problems to the draft. They may be only some of those that `find` reported. */
  repair?(draft: Draft, problems: Problem[], memory: ProjectMemory): Promise<void>;
}
