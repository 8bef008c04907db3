// Infers from a shell command which files it printed. Codex has no other way to read a file.
import path from "node:path";

const VIEWER = /^(?:cat|nl|head|tail|sed|bat|Get-Content)$/;
const WORD = /"[^"]*"|'[^']*'|&&|\|\||[;|\n]|[^\s;|"'&]+/g;
const HOME = /^(?:~|\$HOME|\$\{HOME\})(?=[\\/])/;
const MAX_COMMAND_CHARS = 4000;

/**
 * Returns the files that a command prints, relative to the folder in which it starts. It skips globs and variables.
 * Only with `keepHome` does it return the files that are named by way of the home folder, and those begin with `~`.
 */
export function findFilesRead(command: string, { keepHome = false } = {}): string[] {
  if (command.length > MAX_COMMAND_CHARS || command.includes("<<")) return [];
  const commands: string[][] = [[]];
  for (const word of command.replace(/2>(?:&1|\/dev\/null)/g, "").match(WORD) ?? []) {
    if (/^[;|&\n]/.test(word)) commands.push([]);
    else commands.at(-1)?.push(word.replace(/^["']|["']$/g, "").replace(HOME, "~"));
  }
  let dir = "";
  return commands.flatMap(([program = "", ...words]) => {
    const locate = (file: string): string =>
      path.isAbsolute(file) || /^[~$]/.test(file) ? file : path.join(dir, file);
    if (program === "cd") dir = locate(words[0] ?? "~");
    if (!VIEWER.test(program) || words.some((word) => /^(?:>|-i|--in-place)/.test(word))) return [];
    const operands = words.filter((word) => !word.startsWith("-")).slice(program === "sed" ? 1 : 0);
    const files = operands.flatMap((word) => (/^\+?\d*$|^\d+,\d+p$/.test(word) ? [] : locate(word)));
    return files.filter((file) => !/^~|[$*?<>`{]/.test(keepHome ? file.replace(HOME, "") : file));
  });
}
