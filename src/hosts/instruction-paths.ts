import path from "node:path";
import { foldersBetween } from "../instructions/locations.ts";
import { isFile } from "../system/files.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** The folders from the top of the checkout down to the working folder. `_` is a dummy file name. */
export const foldersFromCheckout = ({ checkout, cwd }: Workspace): string[] => [
  checkout,
  ...foldersBetween(checkout, path.join(cwd, "_")),
];

export const foldersToTouchedFiles = ({ cwd }: Workspace, touched: string[]): string[] =>
  touched.flatMap((file) => foldersBetween(cwd, file));

/** Returns the path of the first of `names` that is a file in `dir`, as a list of at most one. */
export const findFirstFile = (dir: string, names: string[]): string[] =>
  names.flatMap((name) => (isFile(path.join(dir, name)) ? path.join(dir, name) : [])).slice(0, 1);

/** Picks the strings from `values`, which come from a host and may be anything. */
export const pickStrings = (...values: unknown[]): string[] =>
  values.flat().filter((value) => typeof value === "string");

/** Makes up a path that a glob matches. Rules match by name alone, so the file need not exist. */
export const examplePathForGlob = (glob: string): string =>
  glob
    .replaceAll("**/", "")
    .replace(/\{([^,{}]*)(?:,[^{}]*)?\}/g, "$1")
    .replace(/\*+/g, "_");
