import path from "node:path";
import type { LoadedFile } from "../../instructions/types.ts";
import { splitLines } from "../../markdown/lines.ts";
import { readTextOrEmpty } from "../../system/files.ts";
import { realPath } from "../../system/paths.ts";

const OTHER_AGENTS_FILES = [
  ...["AGENTS.md", "GEMINI.md", "QWEN.md", ".github/copilot-instructions.md"],
  ...[".cursorrules", ".windsurfrules", ".clinerules"],
];
/** These settings can make another agent load any file as its instructions. */
const OTHER_AGENTS_SETTINGS = [
  ...[".codex/config.toml", ".gemini/settings.json", ".qwen/settings.json"],
  ...["opencode.json", "opencode.jsonc"],
];
/** A file this short that names CLAUDE.md only sends its reader there. */
const MAX_POINTER_CHARS = 1500;
const SENDS_READER = /@|\]\(|\b(?:read|see|follow|refer|consult|load|source of truth)\b/i;

function pointsTo(text: string, name: string): boolean {
  const mentions = splitLines(text).filter((line) => line.includes(name));
  return mentions.some((line) => text.length < MAX_POINTER_CHARS || SENDS_READER.test(line));
}

/** Returns the name under which other agents read this file: its own, a symlink's, or that of a file that points to it. */
export function findSharedName({ folder, realPath: real }: LoadedFile): string | undefined {
  const name = path.basename(real);
  if (OTHER_AGENTS_FILES.includes(name)) return name;
  const read = (other: string): string => readTextOrEmpty(path.join(folder, other));
  return (
    OTHER_AGENTS_FILES.find((other) => realPath(path.join(folder, other)) === real || pointsTo(read(other), name)) ??
    OTHER_AGENTS_SETTINGS.find((settings) => read(settings).includes(name))
  );
}
