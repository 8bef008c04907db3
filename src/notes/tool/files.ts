import path from "node:path";
import type { Draft } from "../../changes/draft.ts";
import { CarryoverError } from "../../system/errors.ts";
import { ancestors, isInside, relativePosix } from "../../system/paths.ts";
import { redirectLink, replaceLinks, rewriteFilesWithLinks } from "../index/rewrite-links.ts";
import { checkNewName, isIndexFile, noteName } from "../names.ts";
import { removeNotes } from "../remove.ts";
import { withExistingCase } from "../resolve-path.ts";
import { type CommandOf, pathNotFoundError, resolveToolPath, toToolPath } from "./commands.ts";
import { replaceText } from "./edits.ts";

/** Returns the file at a path, or all the files under it if it is a folder. */
async function filesAt(draft: Draft, file: string): Promise<string[]> {
  return (await draft.exists(file)) ? [file] : (await draft.store.list(file)).map((inner) => inner.path);
}

async function requireFreePath(draft: Draft, dir: string, file: string, existsMessage: string, source?: string) {
  if (file === dir || (await filesAt(draft, file)).length > 0) throw new CarryoverError("bad-input", existsMessage);
  const other = await withExistingCase(draft.store, dir, file);
  if (other !== file && other !== source && (await filesAt(draft, other)).length > 0)
    throw new CarryoverError("bad-input", `${existsMessage} as ${toToolPath(dir, other)}`);
  if (!isIndexFile(dir, file)) checkNewName(noteName(dir, file));
  for (const folder of ancestors(path.dirname(file)).filter((above) => isInside(dir, above))) {
    if (await draft.exists(folder))
      throw new CarryoverError("bad-input", `${toToolPath(dir, folder)} is not a directory`);
  }
}

async function resolveSource(draft: Draft, dir: string, toolPath: string): Promise<{ top: string; files: string[] }> {
  const top = resolveToolPath(dir, toolPath);
  if (top === dir) throw new CarryoverError("forbidden", `${toolPath} itself cannot be deleted or renamed`);
  const files = await filesAt(draft, top);
  if (files.length === 0) throw pathNotFoundError(toolPath);
  return { top, files };
}

export async function create(draft: Draft, dir: string, command: CommandOf<"create">): Promise<string> {
  const file = resolveToolPath(dir, command.path);
  await requireFreePath(draft, dir, file, `File ${command.path} already exists`);
  await replaceText(draft, dir, file, command.file_text);
  return `File created successfully at: ${command.path}`;
}

export async function remove(draft: Draft, dir: string, command: CommandOf<"delete">): Promise<string> {
  const { top, files } = await resolveSource(draft, dir, command.path);
  await removeNotes(draft, dir, files);
  for (const file of files) await draft.write(file, null, top);
  return `Successfully deleted ${command.path}`;
}

export async function rename(draft: Draft, dir: string, command: CommandOf<"rename">): Promise<string> {
  const [{ top, files }, destination] = [
    await resolveSource(draft, dir, command.old_path),
    resolveToolPath(dir, command.new_path),
  ];
  await requireFreePath(draft, dir, destination, `The destination ${command.new_path} already exists`, top);
  if (isInside(top, destination))
    throw new CarryoverError("bad-input", `${command.old_path} cannot be moved into itself`);
  const newPaths = new Map(files.map((file) => [file, path.join(destination, relativePosix(top, file))]));
  const relinked = (file: string, text: string): string =>
    replaceLinks(file, text, (target, link) => {
      const [from, to] = [newPaths.get(file) ?? file, newPaths.get(target) ?? target];
      const isAffected = isInside(dir, target) && path.resolve(path.dirname(from), link.target) !== to;
      return isAffected ? redirectLink(from, link, to) : undefined;
    });
  for (const [file, newPath] of newPaths) {
    const text = (await draft.read(file)) ?? "";
    await draft.write(newPath, file.endsWith(".md") ? relinked(file, text) : text);
    await draft.setAttributes(newPath, { movedFrom: file, modified: (await draft.store.stat(file))?.modified });
    await draft.write(file, null, top);
  }
  await rewriteFilesWithLinks(draft, dir, relinked);
  return `Successfully renamed ${command.old_path} to ${command.new_path}`;
}
