import fs from "node:fs";
import path from "node:path";
import { isFile, type JsonObject, readJsonObject, readText, statOf, valueAt } from "../../system/files.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HookEvent, HostInstructions, OwnFile } from "../hooks.ts";
import { firstIn, foldersFromTop, sampleOf, strings } from "../own-files.ts";
import { patchedPaths } from "../reading/values.ts";
import { findOwnHooks } from "../registration.ts";

const NAMES = ["AGENTS.override.md", "AGENTS.md"];
const DEFAULT_PROJECT_BYTES = 32 * 1024;
const DEFAULT_CAP_TOKENS = 2500;
const WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\;&|<>()`])+/g;
const MAX_COMMAND_CHARS = 8000;

async function configIn(dir: string): Promise<JsonObject> {
  const toml = readText(path.join(dir, "config.toml")) ?? "";
  return toml.includes("project_doc_") ? (await import("smol-toml")).parse(toml.trimStart()) : {};
}

async function ownFiles(workspace: Workspace, dir: string): Promise<OwnFile[]> {
  const config = await configIn(dir).catch((): JsonObject => ({}));
  const names = [...NAMES, ...strings(config.project_doc_fallback_filenames)];
  let room = Number(config.project_doc_max_bytes ?? DEFAULT_PROJECT_BYTES);
  const files: OwnFile[] = firstIn(dir, NAMES).map((file) => ({ path: file }));
  for (const file of foldersFromTop(workspace).flatMap((folder) => firstIn(folder, names))) {
    const size = statOf(file)?.size ?? 0;
    if (room > 0) files.push({ path: file, cutAt: size > room ? room : undefined });
    room -= size;
  }
  return files;
}

/** The registration sets the cap, in tokens of four bytes, and 0 lifts it. */
function maxAnswerBytes(configDir: string, event: HookEvent): number | undefined {
  const groups = valueAt(readJsonObject(path.join(configDir, "hooks.json")), "hooks", event.name);
  const own = findOwnHooks(groups)[0]?.hook;
  return 4 * Number(valueAt(own, "additionalContextLimit") ?? DEFAULT_CAP_TOKENS) || undefined;
}

function wordsOf(command: string, nested = false): string[] {
  return (command.match(WORD) ?? []).flatMap((written, i, all) => {
    const word = written.replace(/"([^"]*)"|'([^']*)'|\\([^\w.])/g, "$1$2$3");
    return !nested && /^-l?c$/.test(all[i - 1] ?? "") && /sh$/.test(all[i - 2] ?? "") ? wordsOf(word, true) : word;
  });
}

/** Codex has no tool for reading a file, so the files are inferred from its shell commands and its patches. */
function touchedFiles(input: unknown, cwd: string): string[] {
  const command = strings(input, ...["command", "cmd", "patch"].map((key) => valueAt(input, key))).join(" ");
  let dir = path.resolve(cwd, ...strings(valueAt(input, "workdir")));
  const patched = patchedPaths(command).map((file) => path.resolve(dir, file.trim()));
  if (patched.length > 0) return patched;
  return wordsOf(command.slice(0, MAX_COMMAND_CHARS)).flatMap((word, i, words) => {
    const file = path.resolve(dir, sampleOf(word.replace(/^\$(PWD|\{PWD\})\//, "")));
    if (words[i - 1] === "cd") dir = file;
    return isFile(file) || (word.includes("*") && /\.\w+$/.test(word) && fs.existsSync(path.dirname(file)))
      ? [file]
      : [];
  });
}

export const instructions: HostInstructions = { maxAnswerBytes, touchedFiles, ownFiles };
