// Looks for any number of names in one pass over the project's code.
import path from "node:path";
import { hasTextExtension } from "../../../instructions/file-types.ts";
import { tryOrUndefined } from "../../../system/errors.ts";
import { lstatIfExists, MIB, readBytes } from "../../../system/files.ts";
import type { ProjectMemory } from "../../project-memory.ts";
import { isIgnored, readFileTree } from "./file-tree.ts";

const MAX_FILE_BYTES = 8 * MIB;
const MAX_TOTAL_BYTES = 256 * MIB;
/** Documentation and logs keep a name long after the code has lost it. Media and archives contain no names. */
const NOT_CODE =
  /\.(?:mdx?|mdc|markdown|rst|adoc|log|jsonl|csv|patch|diff|map|png|jpe?g|gif|webp|ico|svg|pdf|mp[34]|wav|woff2?|ttf|zip|gz)$/i;
const TOKEN = /(?:--)?[A-Za-z_][\w-]*/g;

export const isCodeFile = (name: string): boolean => !NOT_CODE.test(name);

/** Calls `visit` for each of `names` in the text. `a-b` is a name, and so are `a` and `b`. */
export function forEachName(text: string, names: Set<string>, visit: (name: string) => void): void {
  for (const token of text.match(TOKEN) ?? []) {
    if (names.has(token)) visit(token);
    if (token.includes("-")) for (const part of token.split("-")) if (names.has(part)) visit(part);
  }
}

export interface CodeSearch {
  missing: Set<string>;
  /** False if some code could not be read, so that a missing name may be there. */
  complete: boolean;
}

export function searchCode(memory: ProjectMemory, names: Iterable<string>): CodeSearch {
  const missing = new Set(names);
  if (missing.size === 0) return { missing, complete: true };
  let { files, complete } = readFileTree(memory);
  let room = MAX_TOTAL_BYTES;
  for (const name of files.filter(isCodeFile)) {
    if (missing.size === 0) break;
    const file = path.join(memory.workspace.checkout, name);
    const stats = tryOrUndefined(() => lstatIfExists(file));
    if (!stats?.isFile()) continue;
    const bytes = tryOrUndefined(() => readBytes(file, Math.min(room, MAX_FILE_BYTES)));
    if (!bytes && hasTextExtension(name) && !isIgnored(memory, name)) complete = false;
    if (!bytes) continue;
    room -= bytes.length;
    // A text file with NUL bytes is UTF-16.
    const hasNuls = bytes.subarray(0, 1000).includes(0);
    if (hasNuls && !hasTextExtension(name)) continue;
    const text = bytes.toString("latin1");
    forEachName(hasNuls ? text.replaceAll("\0", "") : text, missing, (found) => missing.delete(found));
  }
  return { missing, complete };
}
