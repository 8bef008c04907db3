import fs from "node:fs";
import path from "node:path";
import { isFile, readJsonObject, readTextOrEmpty, statIfExists, valueAt } from "../../system/files.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HiddenFile, HookEvent, HostInstructions, HostLoadedFile } from "../hooks.ts";
import { examplePathForGlob, findFirstFile, foldersToTouchedFiles, listOverriddenFiles } from "../instruction-paths.ts";
import { patchedPaths, pickStrings } from "../reading/values.ts";
import { findOwnHooks } from "../registration.ts";
import { readSettings, settingsPath } from "./settings.ts";

const FILE_NAMES = ["AGENTS.override.md", "AGENTS.md"];
const DEFAULT_PROJECT_BYTES = 32 * 1024;
const DEFAULT_LIMIT_TOKENS = 2500;
const WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\;&|<>()`])+/g;
const MAX_COMMAND_CHARS = 8000;

async function findDistrust(workspace: Workspace, dir: string): Promise<string | undefined> {
  return (await readSettings(workspace, dir)).isUntrusted ? settingsPath(dir) : undefined;
}

async function ownFiles(workspace: Workspace, dir: string): Promise<HostLoadedFile[]> {
  const { values: config, folders, isUntrusted } = await readSettings(workspace, dir);
  const fallbacks = pickStrings(config.project_doc_fallback_filenames).filter((name) => name === path.basename(name));
  const names = [...FILE_NAMES, ...fallbacks];
  let bytesLeft = Number(config.project_doc_max_bytes ?? DEFAULT_PROJECT_BYTES);
  // An empty override file hides AGENTS.md in a project, but not in the user's folder.
  const user = FILE_NAMES.map((name) => path.join(dir, name)).find((file) => readTextOrEmpty(file).trim());
  const files: HostLoadedFile[] = user ? [{ path: user }] : [];
  if (isUntrusted) return files;
  for (const file of folders.flatMap((folder) => findFirstFile(folder, names))) {
    const size = statIfExists(file)?.size ?? 0;
    if (bytesLeft > 0) files.push({ path: file, maxBytes: size > bytesLeft ? bytesLeft : undefined });
    bytesLeft -= size;
  }
  return files;
}

async function hiddenFiles(workspace: Workspace, dir: string, touched: string[]): Promise<HiddenFile[]> {
  const { folders, switchedOffBy: hiddenBy } = await readSettings(workspace, dir);
  const user = listOverriddenFiles([dir]).filter((file) => readTextOrEmpty(file.hiddenBy).trim());
  if (!hiddenBy) return [...user, ...listOverriddenFiles(folders)];
  const all = [...folders, ...foldersToTouchedFiles(workspace, touched)];
  return [...user, ...all.map((folder) => ({ path: path.join(folder, "AGENTS.md"), hiddenBy }))];
}

/** The registered hook sets the limit in tokens, and a token counts as four bytes. A value of 0 means no limit. */
function maxAnswerBytes(configDir: string, event: HookEvent): number | undefined {
  const groups = valueAt(readJsonObject(path.join(configDir, "hooks.json")), "hooks", event.name);
  const own = findOwnHooks(groups)[0]?.hook;
  return 4 * Number(valueAt(own, "additionalContextLimit") ?? DEFAULT_LIMIT_TOKENS) || undefined;
}

function splitShellWords(command: string, nested = false): string[] {
  return (command.match(WORD) ?? []).flatMap((written, i, all) => {
    const word = written.replace(/"([^"]*)"|'([^']*)'|\\([^\w.])/g, "$1$2$3");
    const isScript = !nested && /^-l?c$/.test(all[i - 1] ?? "") && /sh$/.test(all[i - 2] ?? "");
    return isScript ? splitShellWords(word, true) : word;
  });
}

/** Codex has no tool for reading a file, so the files are inferred from its shell commands and its patches. */
function touchedFiles(input: unknown, cwd: string): string[] {
  const command = pickStrings(input, ...["command", "cmd", "patch"].map((key) => valueAt(input, key))).join(" ");
  let dir = path.resolve(cwd, ...pickStrings(valueAt(input, "workdir")));
  const patched = patchedPaths(command).map((file) => path.resolve(dir, file));
  if (patched.length > 0) return patched;
  return splitShellWords(command.slice(0, MAX_COMMAND_CHARS)).flatMap((word, i, words) => {
    const file = path.resolve(dir, examplePathForGlob(word.replace(/^\$(PWD|\{PWD\})\//, "")));
    if (words[i - 1] === "cd") dir = file;
    const isFileGlob = word.includes("*") && /\.\w+$/.test(word) && fs.existsSync(path.dirname(file));
    return isFileGlob || isFile(file) ? file : [];
  });
}

export const instructions: HostInstructions = { maxAnswerBytes, touchedFiles, ownFiles, hiddenFiles, findDistrust };
