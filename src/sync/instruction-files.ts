import { entryExists } from "../instructions/read-file.ts";
import { readTextOrEmpty } from "../system/files.ts";
import { relativePosix } from "../system/paths.ts";
import { normaliseCase } from "../system/spelling.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { loadsWithoutImport } from "./instruction-names.ts";
import { type LocalFiles, readEntry } from "./local-files.ts";
import { CASE_CLASH, listImports, listReservedPaths, listStartingFiles, whyBlocked } from "./local-instructions.ts";
import { mergeInstructions } from "./merge/instructions.ts";
import { type FileTexts, IS_LINK, setText, whyTooLarge } from "./syncable.ts";

const NOT_IMPORTED = "no instruction file imports it";

/**
 * Merges `CLAUDE.md`, the rules, and every file that the merged texts import. A `blocked` file stays as it is on both
 * sides. With no `base` and no `theirs`, this only reads the local files.
 */
export async function mergeInstructionFiles(
  workspace: Workspace,
  base: FileTexts = new Map(),
  theirs: FileTexts = new Map(),
) {
  const { configDir } = workspace;
  const reserved = listReservedPaths(workspace);
  const local: LocalFiles = { texts: new Map(), blocked: new Map(), unread: [] };
  const { texts: ours, blocked } = local;
  const [texts, conflicts]: [FileTexts, Map<string, string>] = [new Map(), new Map()];
  function block(file: string, reason: string): void {
    blocked.set(file, reason);
    for (const map of [ours, texts, conflicts]) map.delete(file);
  }
  async function merge(file: string): Promise<void> {
    const reason = whyBlocked(configDir, reserved, file);
    if (reason) return entryExists(file) || theirs.has(file) ? block(file, reason) : undefined;
    if (entryExists(file)) readEntry(file, local);
    if (blocked.has(file)) return;
    const { text, isConflict } = await mergeInstructions(base.get(file), ours.get(file), theirs.get(file));
    if (whyTooLarge(Buffer.byteLength(text ?? ""))) return block(file, "the merged text would be too large");
    setText(texts, file, text ?? null);
    if (isConflict) conflicts.set(file, file);
  }

  const loadsItself = (file: string): boolean => loadsWithoutImport(relativePosix(configDir, file));
  const reached = new Set([...[...theirs.keys()].filter(loadsItself), ...listStartingFiles(configDir)]);
  for (const file of reached) {
    await merge(file);
    const isLinkedHere = blocked.get(file) === IS_LINK && loadsItself(file);
    const text = isLinkedHere ? readTextOrEmpty(file) : texts.get(file);
    for (const target of text ? await listImports(workspace, file, text) : []) reached.add(target);
  }
  // Removing an import line deletes nothing. Such a file is deleted only if one side has really deleted it.
  for (const file of new Set([...base.keys(), ...theirs.keys()].filter((known) => !reached.has(known)))) {
    const isDeleted = base.has(file) && !(theirs.has(file) && entryExists(file));
    if (isDeleted) await merge(file);
    if (!isDeleted || texts.has(file)) block(file, NOT_IMPORTED);
  }
  // The remote's files come first, so theirs keeps the name when two names differ only in case.
  const taken = new Set<string>();
  for (const file of [...texts.keys()].sort((a, b) => Number(theirs.has(b)) - Number(theirs.has(a)))) {
    if (taken.has(normaliseCase(file))) block(file, CASE_CLASH);
    taken.add(normaliseCase(file));
  }
  return { ours, texts, blocked, conflicts };
}
