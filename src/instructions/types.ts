import type { SkipCause } from "./skip-reasons.ts";

/** `auto` is the index of the project's notes, and `global` that of the global notes, which only carryover adds. */
export type Scope = "managed" | "user" | "project" | "local" | "auto" | "global";

export interface FileLine {
  path: string;
  line: number;
}

/** An instruction file that the agent gets, at the start or on a touch. */
export interface LoadedFile {
  path: string;
  /** This differs from `path` if that leads through a symlink, or is spelled otherwise than on the disk. */
  realPath: string;
  scope: Scope;
  when: "start" | "touch";
  content: string;
  lines: number;
  /** An estimated count. */
  tokens: number;
  reason: string;
  /** The folder that these instructions belong to. A rule's patterns are relative to it. */
  folder: string;
  /** The file is a rule, or is imported by one. */
  rule?: true;
  /** A rule with patterns loads only when a matching file is touched. */
  patterns?: string[];
  /** The reason why a rule that was meant to have patterns always loads. */
  ruleFault?: string;
  importedBy?: FileLine;
  /** The file whose touch loaded this one. */
  touched?: string;
  truncated?: true;
  /** In one host's view, whether the host loads the file by itself or carryover's hook adds it. */
  loadedBy?: "host" | "carryover";
  /** Claude Code loads it, but carryover hands it to no model until the project is trusted. */
  untrusted?: true;
  /** It is untrusted and the caller is an agent, so `content` is empty and its imports are not followed. */
  withheld?: true;
  /** Claude Code loads it garbled. carryover hands it to no model. */
  notUtf8?: true;
}

/** A file that seems meant for the agent, but does not load. */
export interface SkippedFile {
  path: string;
  scope: Scope;
  cause: SkipCause;
  reason: string;
  fix?: string;
  importedBy?: FileLine;
  /** The repository is not trusted, and points at this file outside itself. */
  untrusted?: true;
}

/** A file to read, with the reason for reading it. */
export type FileSource = Pick<LoadedFile, "path" | "scope" | "reason" | "folder" | "rule" | "importedBy" | "untrusted">;
