import path from "node:path";
import { findPathMentions } from "../../doctor/evidence/mentions/paths.ts";
import { scanLines } from "../../doctor/lines.ts";
import { groupBy } from "../../system/collections.ts";

/** The files below the folder that holds an instruction file, relative to it. */
export type FileList = ReturnType<typeof indexFiles>;

const MANIFEST =
  /(?:^|\/)(?:package\.json|pyproject\.toml|requirements\.txt|go\.mod|Cargo\.toml|pubspec\.yaml|pom\.xml|build\.gradle(?:\.kts)?)$/;
export const NOT_OWN_CODE = /(?:^|\/)(?:\.[^/]|(?:vendor|third_party|fixtures|testdata|examples?|templates?)\/)/;

export const extensionOf = (file: string): string => path.posix.extname(file).slice(1);

/** Counts the files at any depth of each folder. */
export function countByFolder(files: string[]): Map<string, number> {
  const sizes = new Map<string, number>();
  for (const file of files)
    for (let dir = path.posix.dirname(file); dir !== "."; dir = path.posix.dirname(dir))
      sizes.set(dir, (sizes.get(dir) ?? 0) + 1);
  return sizes;
}

export function indexFiles(files: string[]) {
  const [sizes, own] = [countByFolder(files), files.filter((file) => !NOT_OWN_CODE.test(file))];
  return {
    own,
    sizes,
    byName: groupBy([...files, ...sizes.keys()], (name) => path.posix.basename(name).toLowerCase()),
    packages: new Set(own.filter((file) => MANIFEST.test(file)).map((file) => path.posix.dirname(file))),
    extensions: new Set(own.map(extensionOf)),
  };
}

export const trimPath = (name: string): string => name.replace(/^\.?\/|\/(?:\*\*?(?:\/\*)?)?$/g, "");

/** For each path that the text names, lists the files or folders that it may mean. */
export function findNamedPaths(text: string, { byName }: FileList): string[][] {
  const names = new Set(scanLines(text, 1).flatMap((line) => findPathMentions(line).map(({ name }) => trimPath(name))));
  const find = (name: string) =>
    byName.get(path.posix.basename(name).toLowerCase())?.filter((one) => `/${one}`.endsWith(`/${name}`));
  return [...names].map((name) => find(name) ?? []).filter((found) => found.length > 0);
}
