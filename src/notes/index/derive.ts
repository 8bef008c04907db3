// If MEMORY.md is missing, Claude Code generates an index from the notes' front matter. This does the same.
import path from "node:path";
import type { Store } from "../../changes/store.ts";
import { splitFrontMatter } from "../../markdown/front-matter.ts";
import { clip } from "../../system/format.ts";
import { relativePosix } from "../../system/paths.ts";
import { fillRatio, TARGET_FILL } from "./limits.ts";

const MAX_ENTRY_CHARS = 150;
const FRONT_MATTER_LINES = 30;
const SKIPPED_NAME = /(^|\/)(\.|(logs|sessions|team)\/|MEMORY\.md$)|[[\]()]/;

export interface DerivedIndex {
  text: string;
  /** The files left out: the oldest ones once the index is 70% full, and those whose names Claude Code skips. */
  unlisted: string[];
}

async function deriveEntry(name: string, text: string): Promise<string> {
  const { parseFields } = await import("../../markdown/yaml.ts");
  const link = `- [${path.posix.basename(name, ".md")}](${name})`;
  const { description } = parseFields(splitFrontMatter(text.split("\n", FRONT_MATTER_LINES).join("\n")).yaml).data;
  const room = MAX_ENTRY_CHARS - `${link} — `.length;
  return typeof description === "string" && description.trim() && room > 1
    ? `${link} — ${clip(description, room)}`
    : link;
}

export async function deriveIndex(store: Pick<Store, "read" | "changes">, dir: string): Promise<DerivedIndex> {
  const { files } = await store.changes(dir);
  const newestFirst = files.toSorted((a, b) => Date.parse(b.modified) - Date.parse(a.modified));
  const unlisted: string[] = [];
  let [text, lines, full] = ["", 0, false];
  for (const file of newestFirst) {
    const name = relativePosix(dir, file.path);
    const note = full || SKIPPED_NAME.test(name) ? null : await store.read(file.path).catch(() => "");
    const entry = note === null ? "" : await deriveEntry(name, note);
    full ||= entry !== "" && fillRatio(lines + 1, text.length + entry.length) > TARGET_FILL;
    if (full || !entry) unlisted.push(file.path);
    else [text, lines] = [`${text}${entry}\n`, lines + 1];
  }
  return { text, unlisted };
}
