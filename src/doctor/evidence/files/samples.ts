import { isInside, relativePosix } from "../../../system/paths.ts";
import type { ProjectMemory } from "../../project-memory.ts";

/** A file directly in `templates` or `skills` may well be about that folder, so only its subfolders count. */
const SAMPLE_FOLDER =
  /(?:^|\/)(?:_{0,2}(?:fixtures?|evals|test-?data|template|stubs|vendor|third[_-]party)_{0,2}|(?:(?:[\w.-]{1,60}[.-])?templates|[\w.-]{1,60}[.-]template|skills)\/[^/]+)\//i;

/** Whether a file below the working folder is test data, a template or a copy of another project's file. */
export function isSample({ workspace, folder }: ProjectMemory, file: string): boolean {
  if ((folder && isInside(folder.dir, file)) || !isInside(workspace.cwd, file)) return false;
  const name = relativePosix(workspace.cwd, file);
  // Rules may be sorted into folders of any name.
  return SAMPLE_FOLDER.test(name.replace(/\.(?:claude|cursor|github)\/.*/s, ""));
}
