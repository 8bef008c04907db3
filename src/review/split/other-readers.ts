import path from "node:path";
import type { LoadedFile } from "../../instructions/types.ts";
import { readTextOrEmpty } from "../../system/files.ts";
import { realPath } from "../../system/paths.ts";

const OTHER_AGENTS_FILES = ["AGENTS.md", "GEMINI.md", "QWEN.md", ".cursorrules", ".github/copilot-instructions.md"];
/** A file this short that names CLAUDE.md only sends its reader there. */
const MAX_POINTER_CHARS = 1500;

/** Returns the name under which other agents read this file: its own, a symlink's, or that of a file that points to it. */
export function findSharedName({ folder, realPath: real }: LoadedFile): string | undefined {
  const name = path.basename(real);
  if (OTHER_AGENTS_FILES.includes(name)) return name;
  return OTHER_AGENTS_FILES.find((other) => {
    const file = path.join(folder, other);
    const text = readTextOrEmpty(file);
    return realPath(file) === real || (text.length < MAX_POINTER_CHARS && text.includes(name));
  });
}
