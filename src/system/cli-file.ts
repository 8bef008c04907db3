import fs from "node:fs";
import { fileURLToPath } from "node:url";

/** The path of the command-line program. The ESM and CJS bundles both put this code one folder below that program. */
export const CLI_FILE = fileURLToPath(new URL("../cli.js", import.meta.url));

/** The CommonJS file that `CLI_FILE` loads. Starting it directly is quicker. */
export const COMMONJS_CLI_FILE = CLI_FILE.replace(/js$/, "cjs");

/** The program and arguments that start carryover again. A server can outlive its Node; the launcher then finds another. */
export function cliCommand(args: string[], { CARRYOVER_LAUNCHER }: NodeJS.ProcessEnv): [string, string[]] {
  return CARRYOVER_LAUNCHER && !fs.existsSync(process.execPath)
    ? ["/bin/sh", [CARRYOVER_LAUNCHER, ...args]]
    : [process.execPath, [CLI_FILE, ...args]];
}
