// Anthropic's memory tool. Its answers match the tool's documentation, because models expect that wording.

import { commit } from "../../changes/commit.ts";
import type { Draft } from "../../changes/draft.ts";
import { CarryoverError } from "../../system/errors.ts";
import { withCommas } from "../../system/format.ts";
import type { NoteFolder } from "../folder.ts";
import { INDEX_LIMITS, type LoadedIndex, loadIndex, NEARLY_FULL, TARGET_FILL } from "../index/limits.ts";
import { INDEX_NAME, indexPath } from "../names.ts";
import { checkCommand, type MemoryToolCommand } from "./commands.ts";
import { insert, replace } from "./edits.ts";
import { create, remove, rename } from "./files.ts";
import { view } from "./view.ts";

function draftCommand(draft: Draft, dir: string, command: Exclude<MemoryToolCommand, { command: "view" }>) {
  switch (command.command) {
    case "create":
      return create(draft, dir, command);
    case "str_replace":
      return replace(draft, dir, command);
    case "insert":
      return insert(draft, dir, command);
    case "delete":
      return remove(draft, dir, command);
    case "rename":
      return rename(draft, dir, command);
  }
}

/** Adds a reminder to `answer` if the index is nearly full, and throws if the index is over the limit. */
export function addIndexSizeWarning(answer: string, { lines, chars, fill, cut }: LoadedIndex): string {
  if (fill < NEARLY_FULL) return answer;
  const size = `${INDEX_NAME} has ${lines} of ${INDEX_LIMITS.lines} lines and ${withCommas(chars)} of ${withCommas(INDEX_LIMITS.chars)} characters`;
  const advice = `Bring it under ${Math.round(TARGET_FILL * 100)}% of both: keep each entry to one short line, and merge or drop stale ones.`;
  if (!cut) return `${answer}\n\n${size}. ${advice}`;
  const problem = `The write was saved, but ${size}, so nothing from line ${cut.line} on will load.`;
  throw new CarryoverError("too-large", `${problem} ${advice}`);
}

export async function runMemoryTool({ store, dir, actor }: NoteFolder, command: MemoryToolCommand): Promise<string> {
  checkCommand(command);
  if (command.command === "view") return view(store, dir, command);
  const { result } = await commit(store, { folders: [dir], actor, action: command.command }, async (draft) => {
    const answer = await draftCommand(draft, dir, command);
    const written = command.command === "delete" ? undefined : draft.plan().find(({ path }) => path === indexPath(dir));
    return { answer, index: written?.after ?? "" };
  });
  return addIndexSizeWarning(result.answer, await loadIndex(result.index));
}
