import { type Instructions, loadInstructions } from "../instructions/instructions.ts";
import { skippedFile } from "../instructions/load-pass.ts";
import type { LoadedFile, SkippedFile } from "../instructions/types.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { isInMissingHome } from "../workspace/machine-paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type IndexReport, readIndexFile } from "./index-file.ts";

export interface ContextOptions {
  /** Files that the agent reads or edits, in order. */
  touch?: string[] | string | undefined;
  /** Also search the folders below for what waits or is skipped there. `all` includes ignored ones, and has no limit. */
  nested?: boolean | "all" | undefined;
  /** The text is for a model, so an index that is made from the notes quotes none that is not UTF-8. */
  forModel?: boolean | undefined;
}

export interface Context {
  /** Null when auto memory is off. */
  memoryDir: string | null;
  /** The repository chose `memoryDir`, and has not been trusted. */
  untrusted?: true;
  /** What loads, in order. */
  files: LoadedFile[];
  /** What a touch would still bring in. */
  waiting: LoadedFile[];
  skipped: SkippedFile[];
  index: IndexReport | null;
  /** There were too many folders below to search them all. */
  incomplete?: true;
}

function skippedSettings({ settings, hasHome, configDir }: Workspace): SkippedFile[] {
  const broken = settings.flatMap(({ path, scope, error }) =>
    error ? skippedFile({ path, scope: scope === "flag" ? "local" : scope }, "bad-settings", error) : [],
  );
  return !hasHome && isInMissingHome(configDir)
    ? [skippedFile({ path: "~/.claude", scope: "user" }, "no-home"), ...broken]
    : broken;
}

/** The state of a session's instructions, with its index. */
export async function buildContext(
  workspace: Workspace,
  instructions: Instructions,
  notes: NoteFolder,
  forModel = false,
): Promise<Context> {
  const index = await readIndexFile(workspace, notes, forModel);
  const files = instructions.files();
  const at = (when: LoadedFile["when"]): LoadedFile[] => files.filter((file) => file.when === when);
  const memoryDir = workspace.autoMemory.enabled && !isInMissingHome(notes.dir) ? notes.dir : null;
  return {
    memoryDir,
    ...(memoryDir && notes.untrusted && { untrusted: true }),
    files: [...at("start"), ...(index.file ? [index.file] : []), ...at("touch")],
    waiting: instructions.waiting(),
    skipped: [...skippedSettings(workspace), ...instructions.skipped(), ...(index.skipped ? [index.skipped] : [])],
    index: index.report ?? null,
  };
}

/** What Claude Code would load, what waits, and what it would skip. */
export async function loadContext(
  workspace: Workspace,
  notes: NoteFolder,
  { touch = [], nested, forModel }: ContextOptions = {},
): Promise<Context> {
  const instructions = await loadInstructions(workspace);
  for (const file of [touch].flat()) await instructions.touch(file);
  const incomplete = nested && !(await instructions.findNestedFiles(nested === "all" ? "all" : "quick"));
  return { ...(await buildContext(workspace, instructions, notes, forModel)), ...(incomplete && { incomplete }) };
}
