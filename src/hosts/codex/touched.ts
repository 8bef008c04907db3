// Codex has no tool for reading a file, so what it touched is told from its shell commands and its patches.
import fs from "node:fs";
import path from "node:path";
import { isFile, valueAt } from "../../system/files.ts";
import type { HookEvent } from "../hooks.ts";
import { sampleOf, strings } from "../own-files.ts";

const PATCHED = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\;&|<>()`])+/g;
const MAX_COMMAND_CHARS = 8000;

function wordsOf(command: string, nested = false): string[] {
  return (command.match(WORD) ?? []).flatMap((written, i, all) => {
    const word = written.replace(/"([^"]*)"|'([^']*)'|\\([^\w.])/g, "$1$2$3");
    return !nested && /^-l?c$/.test(all[i - 1] ?? "") && /sh$/.test(all[i - 2] ?? "") ? wordsOf(word, true) : word;
  });
}

export function touchedFiles({ tool_input: input }: HookEvent, cwd: string): string[] {
  const command = strings(input, valueAt(input, "command"), valueAt(input, "cmd"), valueAt(input, "patch")).join(" ");
  let dir = path.resolve(cwd, ...strings(valueAt(input, "workdir")));
  const patched = Array.from(command.matchAll(PATCHED), ([, file = ""]) => path.resolve(dir, file.trim()));
  if (patched.length > 0) return patched;
  return wordsOf(command.slice(0, MAX_COMMAND_CHARS)).flatMap((word, i, words) => {
    const file = path.resolve(dir, sampleOf(word.replace(/^\$(PWD|\{PWD\})\//, "")));
    if (words[i - 1] === "cd") dir = file;
    return isFile(file) || (word.includes("*") && /\.\w+$/.test(word) && fs.existsSync(path.dirname(file)))
      ? [file]
      : [];
  });
}
