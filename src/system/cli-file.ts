import { fileURLToPath } from "node:url";

/** The path of the command-line program. Both builds put this file's chunk one folder below that program. */
export const CLI_FILE = fileURLToPath(new URL("../cli.js", import.meta.url));
