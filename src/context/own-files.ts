// Reads the instruction files that a host loads by itself.

import type { HostLoadedFile } from "../hosts/hooks.ts";
import type { Host } from "../hosts/host.ts";
import { MAX_FILE_BYTES } from "../instructions/read-file.ts";
import { withTimeLimit } from "../instructions/time-limit.ts";
import type { LoadedFile } from "../instructions/types.ts";
import { withLineFeeds } from "../markdown/lines.ts";
import { parseLoadedText } from "../markdown/loaded-text.ts";
import { readBytes } from "../system/files.ts";
import { relativePosix } from "../system/paths.ts";
import { storedPath } from "../system/spelling.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface OwnFile extends HostLoadedFile {
  realPath: string;
  /** The text that the host loads, with any front matter and comments. */
  text: string;
  /** The whole file as Claude Code would load it, for comparing it with other files. */
  content: string;
  /** If the host cuts the file off, this is its content from the line that was cut. */
  rest?: string;
}

const toContent = async (text: string): Promise<string> => withLineFeeds((await parseLoadedText(text)).content);

async function readOwnFile<T extends HostLoadedFile>(file: T): Promise<(T & OwnFile) | undefined> {
  const bytes = readBytes(file.path, MAX_FILE_BYTES);
  const text = bytes?.toString("utf8", 0, file.maxBytes).trim();
  if (!bytes || !text) return undefined;
  const own = { ...file, realPath: storedPath(file.path), text, content: await toContent(bytes.toString()) };
  if (!file.maxBytes || file.maxBytes >= bytes.length) return own;
  return { ...own, rest: await toContent(bytes.toString("utf8", bytes.lastIndexOf("\n", file.maxBytes - 1) + 1)) };
}

export async function readListedFiles<T extends HostLoadedFile>(listed: T[]): Promise<(T & OwnFile)[]> {
  const files = new Map<string, (T & OwnFile) | undefined>();
  // An unreadable file is left out, as the host cannot read it either.
  for (const file of listed)
    if (!files.has(file.path)) files.set(file.path, await readOwnFile(file).catch(() => undefined));
  return [...files.values()].filter((file) => file !== undefined);
}

async function matchesAny(globs: string[], names: string[]): Promise<boolean> {
  if (names.length === 0) return false;
  const { default: picomatch } = await import("picomatch");
  return withTimeLimit(globs, () => {
    const matches = picomatch(globs, { dot: true });
    return names.some((name) => matches(name));
  });
}

/** Returns what the host has loaded once its agent has read the `touched` files, and the rules that `alsoRule` picks. */
export async function readOwnFiles(
  host: Host,
  workspace: Workspace,
  touched: string[] = [],
  alsoRule?: (globs: string[]) => boolean,
): Promise<OwnFile[]> {
  const hostInstructions = await host.hooks.instructions?.load();
  const names = touched
    .map((file) => relativePosix(workspace.checkout, file))
    .filter((name) => !name.startsWith("../"));
  const loaded: HostLoadedFile[] = [];
  for (const file of (await hostInstructions?.ownFiles(workspace, host.configDir(workspace), touched)) ?? [])
    if (!file.globs || alsoRule?.(file.globs) || (await matchesAny(file.globs, names))) loaded.push(file);
  return readListedFiles(loaded);
}

/** Returns the files that the user has hidden from the host, at the start or on the way to the `touched` files. */
export async function readHiddenFiles(host: Host, workspace: Workspace, touched: string[]) {
  const hostInstructions = await host.hooks.instructions?.load();
  return readListedFiles((await hostInstructions?.hiddenFiles?.(workspace, host.configDir(workspace), touched)) ?? []);
}

/**
 * Returns a function that finds the host's own file with the text of another. They are compared by content too, because
 * people copy a file for a host as often as they symlink it. A whole file is preferred to one that is cut off.
 */
export function createOwnFileFinder<T extends OwnFile>(own: T[]): (file: LoadedFile) => T | undefined {
  const wholeLast = own.toSorted((a, b) => Number(!a.rest) - Number(!b.rest));
  const byContent = new Map(wholeLast.map((file) => [file.content, file]));
  const byRealPath = new Map(wholeLast.map((file) => [file.realPath, file]));
  return (file) => (file.withheld ? byRealPath.get(file.realPath) : byContent.get(withLineFeeds(file.content)));
}
