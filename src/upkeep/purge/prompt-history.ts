// Removes prompts from `history.jsonl`, where Claude Code logs each typed prompt. The file is handled as bytes, so that
// the other lines stay unchanged even if they are not valid text.
import fs from "node:fs";
import path from "node:path";
import { tryWrite } from "../../changes/folder/write-error.ts";
import { tryOrUndefined } from "../../system/errors.ts";
import { isObject, type JsonObject, MIB, readBytes, renameFile } from "../../system/files.ts";
import { realPath } from "../../system/paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";

export type PromptFilter = (prompt: JsonObject) => boolean;

const MAX_BYTES = 1024 * MIB;

export const promptHistoryPath = ({ configDir }: Workspace): string => path.join(configDir, "history.jsonl");

function filterLines(bytes: Buffer, shouldRemove: PromptFilter): { kept: Buffer[]; torn: Buffer[]; removed: number } {
  const [kept, torn]: [Buffer[], Buffer[]] = [[], []];
  let removed = 0;
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = bytes.indexOf("\n", start) + 1 || bytes.length;
    const line = bytes.subarray(start, end);
    // A line that cannot be parsed always stays, because another project's line may be joined to it.
    const record: unknown = tryOrUndefined(() => JSON.parse(line.toString().trim()));
    if (isObject(record) && shouldRemove(record)) removed++;
    else kept.push(line);
    if (!isObject(record)) torn.push(line);
  }
  return { kept, torn, removed };
}

/** Counts the lines that would be removed (`prompts`), and the unparsable lines that mention `name` (`torn`). */
export function countPrompts(file: string, shouldRemove: PromptFilter, name: string) {
  const { removed, torn } = filterLines(readBytes(file, MAX_BYTES) ?? Buffer.of(), shouldRemove);
  return { prompts: removed, torn: torn.filter((line) => line.includes(JSON.stringify(name))).length };
}

export function removePrompts(given: string, shouldRemove: PromptFilter): void {
  const file = realPath(given);
  const staged = `${file}.carryover`;
  tryWrite(file, () => {
    try {
      // Claude Code appends without a lock, so filter the file again if it has grown in the meantime.
      for (let bytes: Buffer | undefined; bytes?.length !== fs.statSync(file).size; ) {
        bytes = readBytes(file, MAX_BYTES) ?? Buffer.of();
        fs.rmSync(staged, { force: true });
        const { kept } = filterLines(bytes, shouldRemove);
        fs.writeFileSync(staged, Buffer.concat(kept), { mode: 0o600, flag: "wx", flush: true });
      }
      const { mode, uid, gid } = fs.statSync(file);
      if (process.getuid?.() === 0) fs.chownSync(staged, uid, gid);
      fs.chmodSync(staged, mode);
      renameFile(staged, file);
    } finally {
      fs.rmSync(staged, { force: true });
    }
  });
}
