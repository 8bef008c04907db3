// Writes to instruction files: a new line, a promoted note, or a whole edited text.
import path from "node:path";
import { commitToFolder } from "../changes/commit.ts";
import type { Draft } from "../changes/draft.ts";
import { resolveWriteTarget } from "../changes/write-target.ts";
import { appendLines, withLineFeeds } from "../markdown/lines.ts";
import { type Edited, type FileText, requireSameText } from "../notes/edit.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { foldIfNeeded } from "../notes/index/add-entries.ts";
import { isListItem } from "../notes/index/entries.ts";
import { findNote } from "../notes/read.ts";
import { removeNotes } from "../notes/remove.ts";
import { normalizeAndValidate, validateText } from "../notes/validate.ts";
import { readText } from "../system/files.ts";
import { runGit } from "../system/git.ts";
import { requireUtf8 } from "../system/utf8.ts";
import { requireInProject } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Destination, type InstructionTarget, resolveInstructionTarget } from "./instruction-target.ts";
import { placeInstruction } from "./place-instruction.ts";

export interface SavedInstruction {
  path: string;
  scope: Destination["to"];
  seenBy: string;
  /** The id of the change in the history. Missing if the file already had the instruction. */
  change?: string;
}

/** Makes git ignore `file` through this clone's `info/exclude`, so that nothing needs to be committed. */
export async function keepOutOfGit(draft: Draft, workspace: Workspace, file: string): Promise<void> {
  const gitOptions = { cwd: workspace.checkout, env: workspace.env };
  if (!workspace.inGit || runGit(["check-ignore", "--quiet", "--no-index", file], gitOptions)?.ok) return;
  const gitPath = runGit(["rev-parse", "--git-path", "info/exclude"], gitOptions);
  const excludeFile = path.resolve(workspace.checkout, gitPath?.ok ? gitPath.stdout.trim() : ".gitignore");
  if (!gitPath?.ok) requireInProject(workspace, excludeFile, resolveWriteTarget(excludeFile));
  await draft.write(excludeFile, appendLines((await draft.read(excludeFile)) ?? "", path.basename(file)));
}

function withPreamble({ preamble }: InstructionTarget, text: string | null): string {
  return preamble && !text?.includes(preamble) ? appendLines(text ?? "", preamble) : (text ?? "");
}

async function writeTarget(draft: Draft, workspace: Workspace, target: InstructionTarget, text: string) {
  if (target.isPrivate && !(await draft.exists(target.path))) await keepOutOfGit(draft, workspace, target.path);
  await draft.write(target.path, text);
}

/** Drafts `text` as a list item in an instruction file, unless the file already has it. */
export async function draftInstruction(
  draft: Draft,
  workspace: Workspace,
  destination: Destination,
  text: string,
): Promise<SavedInstruction> {
  const target = await resolveInstructionTarget(workspace, destination);
  const before = withPreamble(target, await draft.read(target.path));
  const item = isListItem(text) || /^(#+ |```)/.test(text) ? text : `- ${text.replace(/\n(?=.)/g, "\n  ")}`;
  const existing = `\n${withLineFeeds(before).trim()}\n`;
  if (![item, text].some((variant) => existing.includes(`\n${variant}\n`)))
    await writeTarget(draft, workspace, target, await placeInstruction(before, item));
  return { path: target.path, scope: destination.to, seenBy: target.seenBy };
}

export async function addInstruction(
  folder: NoteFolder,
  workspace: Workspace,
  given: string,
  destination: Destination,
): Promise<SavedInstruction> {
  const text = await normalizeAndValidate(given);
  return commitToFolder(folder, "remember", (draft) => draftInstruction(draft, workspace, destination, text));
}

export async function promoteNote(
  folder: NoteFolder,
  workspace: Workspace,
  name: string,
  destination: Destination,
): Promise<SavedInstruction & { name: string }> {
  const { dir } = folder;
  return commitToFolder(folder, "promote", async (draft) => {
    const { note, body, text } = await findNote(draft.store, dir, name);
    requireUtf8(note.path, text);
    const instruction = await normalizeAndValidate(body.trim() || note.description);
    const saved = await draftInstruction(draft, workspace, destination, instruction);
    await removeNotes(draft, dir, [note.path]);
    await foldIfNeeded(draft, dir);
    return { ...saved, name: note.name };
  });
}

export async function openInstructions(workspace: Workspace, destination: Destination): Promise<FileText> {
  const target = await resolveInstructionTarget(workspace, destination);
  return { path: target.path, text: withPreamble(target, readText(target.path) ?? null) };
}

export async function saveInstructions(
  folder: NoteFolder,
  workspace: Workspace,
  destination: Destination,
  text: string,
  shown: string,
): Promise<Edited> {
  await validateText(text, shown);
  return commitToFolder(folder, "edit", async (draft) => {
    const target = await resolveInstructionTarget(workspace, destination);
    requireSameText({ path: target.path, text: withPreamble(target, await draft.read(target.path)) }, shown);
    if (text !== shown) await writeTarget(draft, workspace, target, text);
    return { path: target.path };
  });
}
