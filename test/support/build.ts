import { execFileSync } from "node:child_process";

/** Tests of the command line run the bundle, so it must match the source. */
export function setup() {
  execFileSync("npm run --silent build", { shell: true, stdio: "inherit" });
}
