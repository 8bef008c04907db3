import { fileURLToPath } from "node:url";

/** The command line's file. Both builds put this file's chunk one folder below it. */
export const CLI_FILE = fileURLToPath(new URL("../cli.js", import.meta.url));
