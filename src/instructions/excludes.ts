import path from "node:path";
import { clip } from "../system/format.ts";
import { realPath } from "../system/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { withTimeLimit } from "./time-limit.ts";

/** Returns the `claudeMdExcludes` glob that excludes a file, with the settings file that contains it. */
export type Excludes = (file: string) => string | undefined;

/** Files are matched by their real folders, so a glob is also tried with its leading folder's symlinks resolved. */
function globVariants(glob: string): string[] {
  const folder = /^\/[^*?{[]*(?=\/)/.exec(glob)?.[0];
  return folder ? [glob, realPath(folder) + glob.slice(folder.length)] : [glob];
}

export async function readExcludes({ settings }: Workspace): Promise<Excludes> {
  const globs = settings.flatMap(({ path: source, values }) =>
    ((values.claudeMdExcludes ?? []) as string[]).filter(Boolean).map((glob) => ({ glob, source })),
  );
  if (globs.length === 0) return () => undefined;
  const { default: picomatch } = await import("picomatch");
  const names = globs.map(({ glob, source }) => `"${clip(glob, 60)}" in ${source}`);
  const tests = withTimeLimit(names, () =>
    globs.map(({ glob, source }) => ({
      name: `"${glob}" in ${source}`,
      matches: picomatch(globVariants(glob.replaceAll("\\", "/")), { dot: true }),
    })),
  );
  return (file) =>
    withTimeLimit(names, () => tests.find(({ matches }) => matches(file.replaceAll(path.sep, "/")))?.name);
}
