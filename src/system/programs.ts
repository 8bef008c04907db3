// Finds programs and prepares to start them. On Windows many are batch files, which only cmd.exe can run.
import path from "node:path";
import { CarryoverError, tryOrUndefined } from "./errors.ts";
import { isFile, readTextOrEmpty } from "./files.ts";
import { platform } from "./platform.ts";

export type Env = Readonly<NodeJS.ProcessEnv>;

/** Windows ignores the case of a variable's name, but a copy of `process.env` does not, and usually has `Path`. */
export function readVariable(env: Env, name: string): string | undefined {
  if (!platform().isWindows) return env[name];
  return env[name] ?? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];
}

/** Finds a program in the folders of the `PATH`. A relative folder is skipped, since a repository could supply it. */
export function findProgram(program: string, env: Env): string | undefined {
  const { isWindows } = platform();
  const endings = isWindows && !program.endsWith(".exe") ? [".exe", ".bat", ".cmd"] : [""];
  const searchPath = readVariable(env, "PATH") ?? "";
  const folders = (isWindows ? searchPath.replaceAll('"', "") : searchPath).split(path.delimiter);
  const files = folders.flatMap((dir) => endings.map((ending) => path.join(dir, program + ending)));
  return files.find((file) => path.isAbsolute(file) && tryOrUndefined(() => isFile(file)));
}

/** Given a bare name, Windows looks in the working folder first, and so would run a repository's own `git.exe`. */
export const trustedProgram = (program: string, env: Env): string | undefined =>
  platform().isWindows ? findProgram(`${program}.exe`, env) : program;

/** Returns the path of a program that comes with Windows. */
export const systemProgram = (name: string, env: Env): string =>
  path.join(readVariable(env, "SYSTEMROOT") ?? "C:\\Windows", "System32", name);

/** With this variable set, cmd.exe does not look for programs in the working folder. */
export const SKIP_WORKING_FOLDER = { NoDefaultCurrentDirectoryInExePath: "1" };

const isBatchFile = (program: string): boolean => platform().isWindows && /\.(?:bat|cmd)$/i.test(program);

/** The batch files that npm, pnpm and Yarn write for a package's command. Any other may do more than start it. */
const SHIM = /^:find_dp0\r?$|^@IF EXIST "%~dp0\\node\.exe" \(/m;
const IN_SHIM_FOLDER = /^%(?:dp0%|~dp0)\\/;
const SHIM_VARIABLE = /^ {0,9}@SET "?(\w{1,99})=([^"%\r\n]{1,9999})"?\r?$/gm;

/** Returns the command that a package manager's shim would run, or undefined for any other batch file. */
function readShim(file: string, env: Env): { argv: [string, ...string[]]; variables: Env } | undefined {
  const text = readTextOrEmpty(file);
  // The command is `"INTERPRETER" FLAGS "TARGET" %*`, or only its last two words if the target is a program.
  const call = text.split("\n").find((line) => line.trimEnd().endsWith(" %*")) ?? "";
  const [, target = "", flags = "", interpreter] = call.split('"').reverse();
  if (!SHIM.test(text) || !IN_SHIM_FOLDER.test(target)) return undefined;
  const script = path.join(file, "..", target.replace(IN_SHIM_FOLDER, ""));
  const variables = Object.fromEntries([...text.matchAll(SHIM_VARIABLE)].map(([, name, value]) => [name, value]));
  if (!interpreter) return /\.exe$/i.test(script) ? { argv: [script], variables } : undefined;
  if (!text.includes('\\node.exe"')) return undefined;
  const nodeBeside = path.join(file, "../node.exe");
  const node = isFile(nodeBeside) ? nodeBeside : (findProgram("node.exe", env) ?? process.execPath);
  return { argv: [node, ...flags.split(" ").filter(Boolean), script], variables };
}

/** cmd.exe ends a command at a line break, so a program that must go through it cannot be given one. */
export const acceptsLineBreaks = (program: string): boolean => !isBatchFile(program) || !!readShim(program, {});

/** A doubled quote keeps cmd.exe inside the quotes, where it takes `&`, `|`, `<`, `>` and `^` as text. */
function quoteForBatchFile(word: string): string {
  // A program reads backslashes before a quote as escapes, unless they are doubled.
  return `"${word.replace(/(?<!\\)(\\*)("|$)/g, "$1$1$2$2")}"`;
}

interface Command {
  file: string;
  args: string[];
  options: { env: Env; windowsVerbatimArguments?: true };
}

/** Returns what to pass to `spawn` so that the program at `file` receives exactly `args`. */
export function prepareCommand(file: string, args: string[], env: Env): Command {
  if (!isBatchFile(file)) return { file, args, options: { env } };
  const shim = readShim(file, env);
  if (shim) {
    const [program, ...first] = shim.argv;
    return { file: program, args: [...first, ...args], options: { env: { ...env, ...shim.variables } } };
  }
  const line = [file, ...args].map(quoteForBatchFile).join(" ");
  // No quoting protects these from a batch file that passes its arguments on with `call`.
  if (/[\r\n%]/.test(line))
    throw new CarryoverError("bad-input", "a batch file cannot be given a line break or a percent sign");
  return {
    file: systemProgram("cmd.exe", env),
    args: ["/d", "/v:off", "/s", "/c", `"${line}"`],
    options: { env: { ...env, ...SKIP_WORKING_FOLDER }, windowsVerbatimArguments: true },
  };
}
