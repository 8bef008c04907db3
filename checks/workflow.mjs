// Checks the GitHub Actions workflow with actionlint.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { installFromConda } from "../scripts/tools.mjs";

const actionlint = path.join(installFromConda("actionlint", "actionlint"), "bin/actionlint");
execFileSync(actionlint, [path.join(import.meta.dirname, "../.github/workflows/test.yml")], { stdio: "inherit" });
