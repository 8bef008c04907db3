import { execFileSync } from "node:child_process";

/** Tests of the command line run the bundle, so it must match the source, unless an installed copy is checked. */
export function setup() {
  if (!process.env.CHECKED_CLI) execFileSync("npm run --silent build", { shell: true, stdio: "inherit" });
}
