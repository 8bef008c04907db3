import fs from "node:fs";
import path from "node:path";
import { foldersBetween } from "../instructions/locations.ts";
import { isFile, readTextOrEmpty } from "../system/files.ts";
import { ancestors, isInside } from "../system/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { HiddenFile } from "./hooks.ts";

/** The folders from `top` down to `dir`. `_` is a dummy file name. */
export const foldersFrom = (top: string, dir: string): string[] => [top, ...foldersBetween(top, path.join(dir, "_"))];

export const foldersFromCheckout = ({ checkout, cwd }: Workspace): string[] => foldersFrom(checkout, cwd);

/** The folders on the way down to each file. A file outside the working folder has none. */
export const foldersToTouchedFiles = ({ cwd }: Workspace, touched: string[]): string[] => [
  ...new Set(touched.flatMap((file) => (isInside(cwd, file) ? foldersBetween(cwd, file) : []))),
];

/** Finds the nearest folder that has one of `markers`, from `dir` upwards. If there is none, it returns `dir`. */
export const findMarkedFolder = (dir: string, markers: string[]): string =>
  ancestors(dir).find((folder) => markers.some((name) => fs.existsSync(path.join(folder, name)))) ?? dir;

/** Parses JSON with comments, but only if it matches `matters`, since loading the parser slows a hook down. */
export const parseSettingsIfAny = async (text: string, matters: RegExp): Promise<unknown> =>
  matters.test(text) ? (await import("jsonc-parser")).parse(text.trimStart()) : undefined;

export const readSettingsIfAny = (file: string, matters: RegExp): Promise<unknown> =>
  parseSettingsIfAny(readTextOrEmpty(file), matters);

/** Returns the path of the first of `names` that is a file in `dir`, as a list of at most one. */
export const findFirstFile = (dir: string, names: string[]): string[] =>
  names.flatMap((name) => (isFile(path.join(dir, name)) ? path.join(dir, name) : [])).slice(0, 1);

/** The `AGENTS.md` in each of `dirs` that has an override file, whose purpose is to replace it. */
export const listOverriddenFiles = (dirs: string[]): HiddenFile[] =>
  dirs
    .flatMap((dir) => findFirstFile(dir, ["AGENTS.override.md"]))
    .map((hiddenBy) => ({ path: path.join(path.dirname(hiddenBy), "AGENTS.md"), hiddenBy }));

/** Makes up a path that a glob matches. Rules match by name alone, so the file need not exist. */
export const examplePathForGlob = (glob: string): string =>
  glob
    .replaceAll("**/", "")
    .replace(/\{([^,{}]*)(?:,[^{}]*)?\}/g, "$1")
    .replace(/\*+/g, "_");
