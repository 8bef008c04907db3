import type { SkipCause } from "./causes.ts";

export type Scope = "managed" | "user" | "project" | "local" | "auto";

export interface Line {
  path: string;
  line: number;
}

/** A file that reaches the agent, or waits to. */
export interface LoadedFile {
  path: string;
  /** Differs from `path` where that leads through a link. */
  realPath: string;
  scope: Scope;
  when: "start" | "touch";
  content: string;
  lines: number;
  /** An estimate. */
  tokens: number;
  reason: string;
  /** The folder whose instructions it is part of. A rule's patterns are relative to it. */
  folder: string;
  /** A rule, or a file that one imports. */
  rule?: true;
  /** With these, a rule waits for a touched file that matches. */
  patterns?: string[];
  /** Why a rule that was meant to wait does not. */
  ruleFault?: string;
  importedBy?: Line;
  /** The file whose touch brought it in. */
  touched?: string;
  truncated?: true;
  /** Claude Code loads it, but carryover hands it to no model until the project is trusted. */
  untrusted?: true;
  /** It is untrusted and an agent is asking, so `content` is empty and its imports are not followed. */
  withheld?: true;
  /** Claude Code loads it garbled. carryover hands it to no model. */
  notUtf8?: true;
}

/** Something that looks as if it should reach the agent, and does not. */
export interface SkippedFile {
  path: string;
  scope: Scope;
  cause: SkipCause;
  reason: string;
  fix?: string;
  importedBy?: Line;
  /** The repository points at it, outside itself, and has not been trusted. */
  untrusted?: true;
}

/** A file to read, and what offers it. */
export type Source = Pick<LoadedFile, "path" | "scope" | "reason" | "folder" | "rule" | "importedBy" | "untrusted">;
