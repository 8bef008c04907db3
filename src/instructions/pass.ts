import { isInside, realPath } from "../system/paths.ts";
import { approvedInClaudeCode } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { describeObstacle, type Obstacle } from "./causes.ts";
import type { Excludes } from "./excludes.ts";
import type { Import } from "./imports.ts";
import type { LoadedFile, SkippedFile, Source } from "./types.ts";
import { isUntrusted } from "./untrusted.ts";

/** What a file's text says, wherever it is met. */
export interface ParsedFile extends Pick<LoadedFile, "content" | "lines" | "tokens"> {
  raw: string;
  yaml: string | undefined;
  imports: Import[];
  condition?: Pick<LoadedFile, "patterns" | "ruleFault">;
}

/** One reading of a set of places, in which no file is read twice. */
export interface Pass {
  workspace: Workspace;
  excludes: Excludes;
  when: "start" | "touch";
  /** Whether the user's approval of outside files counts. */
  heedsApproval: boolean;
  /** Real paths. */
  seen: Set<string>;
  skipped: SkippedFile[];
  /** By real path, and shared by the passes of one session. */
  parsed: Map<string, ParsedFile>;
}

export function skippedFile(source: Pick<Source, "path" | "scope" | "importedBy">, ...obstacle: Obstacle): SkippedFile {
  const { path, scope, importedBy } = source;
  return { path, scope, ...describeObstacle(obstacle), ...(importedBy && { importedBy }) };
}

/** Records why a file does not load. Returns no files, so that a reader can end with it. */
export function skip(pass: Pass, source: Omit<Source, "reason">, ...obstacle: Obstacle): [] {
  const untrusted = isUntrusted(pass.workspace, source, realPath(source.path));
  pass.skipped.push({ ...skippedFile(source, ...obstacle), ...(untrusted && { untrusted }) });
  return [];
}

/** Why an import or a linked rule may not load from where it really lies, if it may not. */
export function outsideObstacle(
  { workspace, heedsApproval }: Pass,
  source: Source,
  real: string,
): Obstacle | undefined {
  if (source.scope === "user" || isInside(workspace.cwd, real)) return undefined;
  if (!heedsApproval) return ["outside-on-touch"];
  if (approvedInClaudeCode(workspace, "outside-files")) return undefined;
  return [source.importedBy ? "import-outside" : "linked-outside"];
}
