import type { StoreReader } from "../../changes/store.ts";
import { detectLineEnd } from "../../markdown/lines.ts";
import { CarryoverError } from "../../system/errors.ts";
import { ancestors, isInside, relativePosix } from "../../system/paths.ts";
import { requireUtf8 } from "../../system/utf8.ts";
import { type CommandOf, pathNotFoundError, resolveToolPath, toToolPath } from "./commands.ts";

const DEPTH = 2;

export const numberLines = (lines: string[], first: number): string =>
  lines.map((line, i) => `${String(first + i).padStart(6)}\t${line.replace(/\r$/, "")}`).join("\n");

/** The tool counts an empty last line after a final line end. */
export const splitToolLines = (text: string): string[] => text.split(detectLineEnd(text).slice(-1));

function formatSize(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))}${"BKMG"[power]}`;
}

async function viewFolder(store: StoreReader, dir: string, folder: string, toolPath: string): Promise<string> {
  const files = (await store.list(folder)).filter(
    ({ path }) => !relativePosix(folder, path).split("/").includes("node_modules"),
  );
  if (files.length === 0 && folder !== dir) throw pathNotFoundError(toolPath);
  const sizes = new Map([[toolPath, 0]]);
  for (const file of files) {
    const chain = ancestors(file.path)
      .filter((path) => isInside(folder, path))
      .reverse();
    for (const path of chain.slice(0, DEPTH + 1)) {
      const name = path === folder ? toolPath : toToolPath(dir, path) + (path === file.path ? "" : "/");
      sizes.set(name, (sizes.get(name) ?? 0) + file.size);
    }
  }
  const heading = `Here're the files and directories up to ${DEPTH} levels deep in ${toolPath}, excluding hidden items and node_modules:`;
  return [heading, ...[...sizes].map(([name, size]) => `${formatSize(size)}\t${name}`)].join("\n");
}

export async function view(store: StoreReader, dir: string, { path, view_range }: CommandOf<"view">): Promise<string> {
  const file = resolveToolPath(dir, path);
  const text = (await store.stat(file)) && (await store.read(file));
  if (text === null) return viewFolder(store, dir, file, path);
  const lines = splitToolLines(requireUtf8(file, text));
  const [from = 1, to = -1] = Array.isArray(view_range) ? view_range : [];
  const first = Math.max(1, from);
  if (![from, to].every(Number.isInteger) || first > lines.length || (to !== -1 && to < first)) {
    const range = `It should be within the lines of the file: [1, ${lines.length}]`;
    throw new CarryoverError("bad-input", `Invalid \`view_range\`. ${range}`);
  }
  return `Here's the content of ${path} with line numbers:\n${numberLines(lines.slice(first - 1, to === -1 ? undefined : to), first)}`;
}
