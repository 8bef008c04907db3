import path from "node:path";
import { listUnsorted } from "../system/files.ts";
import { MAX_FOLDERS } from "./nested-folders.ts";
import { withTimeLimit } from "./time-limit.ts";

function withSubfolders(dirs: string[]): string[] {
  const all = new Set(dirs);
  for (const dir of all) {
    if (all.size >= MAX_FOLDERS) break;
    for (const entry of listUnsorted(dir))
      if (entry.isDirectory() && entry.name !== ".git" && entry.name !== "node_modules")
        all.add(path.join(dir, entry.name));
  }
  return [...all];
}

/** Lists the paths that `glob` matches from any of `dirs`. A part without wildcards is not checked for existence. */
export async function expandGlob(dirs: string[], glob: string): Promise<string[]> {
  let found = dirs;
  for (const part of glob.replace(/(^|\/)\*\*$/, "$1**/*").split("/")) {
    if (part === "**") found = withSubfolders(found);
    else if (!/[*?[{(]/.test(part)) found = found.map((dir) => path.join(dir, part));
    else {
      const { default: picomatch } = await import("picomatch");
      const entries = [...new Set(found)].flatMap((dir) => listUnsorted(dir).map(({ name }) => ({ dir, name })));
      found = withTimeLimit([glob], () => {
        const matches = picomatch(part, { dot: true });
        return entries.flatMap(({ dir, name }) => (matches(name) ? path.join(dir, name) : []));
      });
    }
  }
  return found;
}
