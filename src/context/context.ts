import type { HostName } from "../hosts/names.ts";
import { type Instructions, loadInstructions } from "../instructions/instructions.ts";
import { skippedFile } from "../instructions/load-pass.ts";
import type { SearchDepth } from "../instructions/nested-folders.ts";
import type { LoadedFile, SkippedFile } from "../instructions/types.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { isInMissingHome } from "../workspace/machine-paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type IndexReport, readIndexFile } from "./index-file.ts";
import type { SectionSize } from "./sections.ts";

export interface ContextOptions {
  /** Files that the agent reads or edits, in order. */
  touch?: string[] | string | undefined;
  /** A relative path in `touch` may also start at the project's root, instead of at the working folder. */
  fromRoot?: boolean | undefined;
  /** Also finds files in subfolders that load later or are skipped. `all` includes ignored folders, with no limit. */
  nested?: boolean | "all" | undefined;
  /** The text is for a model, so the index must not contain text from files that are not UTF-8. This masks no secrets. */
  forModel?: boolean | undefined;
  /** Shows what this host gets, by itself and from carryover, instead of what Claude Code loads. */
  host?: HostName | undefined;
  /** Also measures each heading of the files that load at the start. */
  sections?: boolean | undefined;
}

export interface LoadOptions extends Omit<ContextOptions, "nested" | "host"> {
  nested?: boolean | SearchDepth | undefined;
  /** With `nested`, the folders on the way to these files are searched even if they are ignored. */
  alsoSearch?: string[];
  globalNotes?: NoteFolder | undefined;
}

export const toSearchDepth = (nested: true | SearchDepth): SearchDepth => (nested === true ? "quick" : nested);

export interface Context {
  /** The host whose view this is, if one was asked for. */
  host?: HostName;
  /** Whether carryover is installed in that host or, if there is something in `added`, in Claude Code. */
  installed?: boolean;
  /** This is null when auto memory is off. */
  memoryDir: string | null;
  /** The repository chose `memoryDir`, and has not been trusted. */
  untrusted?: true;
  /** The files that load, in order. */
  files: LoadedFile[];
  /** What carryover's hook adds to Claude Code's `files`: the global index. A host's view has it in `files` instead. */
  added: LoadedFile[];
  /** The files that would load if the agent opened a matching file. */
  waiting: LoadedFile[];
  skipped: SkippedFile[];
  index: IndexReport | null;
  /** The touched files that are outside the working folder. Claude Code loads nothing for them. */
  touchedOutside?: string[];
  /** There were too many subfolders to search them all. */
  incomplete?: true;
  /** The size of each heading of the files that load at the start, in order, if that was asked for. */
  sections?: SectionSize[];
}

function skippedSettings({ settings, hasHome, configDir }: Workspace): SkippedFile[] {
  const broken = settings.flatMap(({ path, scope, error }) =>
    error ? skippedFile({ path, scope: scope === "flag" ? "local" : scope }, "bad-settings", error) : [],
  );
  return !hasHome && isInMissingHome(configDir)
    ? [skippedFile({ path: "~/.claude", scope: "user" }, "no-home"), ...broken]
    : broken;
}

/** Combines the instructions that have loaded so far with the index of notes. */
async function buildContext(
  workspace: Workspace,
  instructions: Instructions,
  notes: NoteFolder,
  { forModel = false, globalNotes }: LoadOptions,
): Promise<Context> {
  const index = await readIndexFile(workspace, notes, forModel);
  const files = instructions.files();
  const loadedAt = (when: LoadedFile["when"]): LoadedFile[] => files.filter((file) => file.when === when);
  const memoryDir = workspace.autoMemory.enabled && !isInMissingHome(notes.dir) ? notes.dir : null;
  const atStart = [...loadedAt("start"), ...(index.file ? [index.file] : [])];
  return {
    memoryDir,
    ...(memoryDir && notes.untrusted && { untrusted: true }),
    files: [...atStart, ...loadedAt("touch")],
    added: globalNotes
      ? await (await import("./global-index.ts")).readGlobalIndex(workspace, globalNotes, atStart)
      : [],
    waiting: instructions.waiting(),
    skipped: [...skippedSettings(workspace), ...instructions.skipped(), ...(index.skipped ? [index.skipped] : [])],
    index: index.report ?? null,
  };
}

export async function loadContext(
  workspace: Workspace,
  notes: NoteFolder,
  options: LoadOptions = {},
): Promise<Context> {
  const { touch = [], nested, alsoSearch } = options;
  const instructions = await loadInstructions(workspace);
  for (const file of [touch].flat()) await instructions.touch(file);
  const incomplete = nested && !(await instructions.findNestedFiles(toSearchDepth(nested), alsoSearch));
  return { ...(await buildContext(workspace, instructions, notes, options)), ...(incomplete && { incomplete }) };
}
