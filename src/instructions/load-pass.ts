import { isInside, realPath } from "../system/paths.ts";
import { storedSpelling } from "../system/spelling.ts";
import { isApprovedInClaudeCode } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Excludes } from "./excludes.ts";
import type { Import } from "./imports.ts";
import { describeSkipReason, type SkipReason } from "./skip-reasons.ts";
import type { FileSource, LoadedFile, SkippedFile } from "./types.ts";
import { isUntrusted } from "./untrusted.ts";

/** The result of parsing a file's text, which is the same however the file was reached. */
export interface ParsedFile extends Pick<LoadedFile, "content" | "lines" | "tokens"> {
  raw: string;
  yaml: string | undefined;
  imports: Import[];
  condition?: Pick<LoadedFile, "patterns" | "ruleFault">;
}

/** The state of one pass over a set of locations. No file is loaded twice in a pass. */
export interface LoadPass {
  workspace: Workspace;
  excludes: Excludes;
  when: "start" | "touch";
  /** Set if a flag or a setting switches all files off. */
  disabled: SkipReason | undefined;
  /** Whether files outside the working folder may load if the user has approved that in Claude Code. */
  respectsApproval: boolean;
  /** The real paths of the files that this pass has read. */
  seen: Set<string>;
  skipped: SkippedFile[];
  /** The parsed files by real path. All passes of one session share this map. */
  parsed: Map<string, ParsedFile>;
}

type SkippedSource = Pick<FileSource, "path" | "scope" | "importedBy">;

export function skippedFile({ path, scope, importedBy }: SkippedSource, ...reason: SkipReason): SkippedFile {
  return { path, scope, ...describeSkipReason(reason), ...(importedBy && { importedBy }) };
}

/** Records why a file does not load. It returns an empty list, so that a caller can return its result. */
export function recordSkipped(pass: LoadPass, source: Omit<FileSource, "reason">, ...reason: SkipReason): [] {
  const untrusted = isUntrusted(pass.workspace, source, realPath(source.path));
  pass.skipped.push({ ...skippedFile(source, ...reason), ...(untrusted && { untrusted }) });
  return [];
}

/** Returns the reason why an import or a symlinked rule may not load from its real path, if there is one. */
export function checkOutsideFile(pass: LoadPass, source: FileSource, real: string): SkipReason | undefined {
  const { cwd } = pass.workspace;
  if (source.scope === "user" || isInside(cwd, real)) return undefined;
  // On a disk that ignores case, the path may name the working folder in another spelling.
  if (isInside(storedSpelling(cwd), storedSpelling(real))) return undefined;
  if (!pass.respectsApproval) return ["outside-on-touch"];
  if (isApprovedInClaudeCode(pass.workspace, "outside-files")) return undefined;
  return [source.importedBy ? "import-outside" : "linked-outside"];
}

export function checkExcluded(pass: LoadPass, { path, scope }: FileSource): SkipReason | undefined {
  const glob = scope !== "managed" && pass.excludes(path);
  return glob ? ["excluded", glob] : undefined;
}
