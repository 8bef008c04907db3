// Writes the shell command of a hook, and finds it again inside whatever the user has put around it.

import { escapeRegExp, shellQuote } from "../system/format.ts";
import { platform } from "../system/platform.ts";
import { quoteForWindowsShells } from "../system/windows-quoting.ts";

/**
 * Runs the command that follows it, passes on its output only if that looks like a JSON object, and exits 0. Hosts
 * block the prompt on some exit codes, so this cannot live in a file that may be missing. The command does not inherit
 * the host's output pipes, so a host that kills a hung hook does not go on waiting for them to close.
 * If this text changes, Codex asks every user to trust the hooks again.
 */
const FAIL_OPEN_GUARD = `/bin/sh -c 'exec 2>/dev/null; set -- "$("$@")"; case $1 in "{"*"}") printf %s "$1";; esac' sh`;

/** Returns the shell command that runs a host's hook with `argv`, and exits 0 whatever happens. */
export const renderHookCommand = (argv: string[], host: string, { hasPosixShell } = platform()): string =>
  hasPosixShell
    ? `${FAIL_OPEN_GUARD} ${argv.map(shellQuote).join(" ")} hook ${host}`
    : `${argv.map(quoteForWindowsShells).join(" ")} hook ${host} ; exit 0`;

const POSIX_FORM = String.raw`(?:${escapeRegExp(FAIL_OPEN_GUARD)} )?/bin/sh (?:/[\w./-]*bin/carryover|'(?:[^']|'\\'')*bin/carryover') hook [a-z-]+`;
/** The start of a path that ends inside double quotes. Earlier releases quoted all of it, and put `&` first for PowerShell. */
const WINDOWS_PATH = `(?:(?:\\w:)?/(?:"[^"]{1,999}"|'[^']{1,99}'){0,20})?"[^"]{0,999}`;
const WINDOWS_FORM = `(?:& )?${WINDOWS_PATH}node\\.exe" ${WINDOWS_PATH}/cli\\.js" hook [a-z-]+(?: ?; exit 0)?`;
/** Matches the command of every release. The first release did not write the guard above. */
const INSTALLED_COMMAND = new RegExp(`${POSIX_FORM}|${WINDOWS_FORM}`);
const IGNORED_FAILURE = /(?:\|\||;) ?(?:true|:|exit 0)|>&[\d-]|&>/g;

export const isInstalledCommand = (command: string): boolean => INSTALLED_COMMAND.test(command);

/** Whether `text` ends inside a quoted shell string. */
const endsInQuotes = (text: string): boolean => /['"]/.test(text.replace(/\\.|'[^']*'|"[^"]*"/g, ""));

/** Replaces the installed command with `current`, except inside the user's quotes, which its own quotes would break. */
export const upgradeCommand = (command: string, current: string): string =>
  command.replace(INSTALLED_COMMAND, (old, at: number) => (endsInQuotes(command.slice(0, at)) ? old : current));

/** If the hook also runs a command of the user's, replaces carryover's with `true`, so that the hook can stay. */
export function keepOtherCommands(command: string): string {
  const rest = command.replace(INSTALLED_COMMAND, "true");
  return /[;&|\n]/.test(rest.replace(IGNORED_FAILURE, "")) ? rest : command;
}
