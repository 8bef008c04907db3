// Installs the large tools ahead of the checks that would otherwise wait for them. `.ci/run` does this in the background.
import { spawnSync } from "node:child_process";
import { CLIENTS, installClient, installNode } from "./tools.mjs";
import { installPowerShell, installWindowsDependencies, installWindowsNode } from "./windows-tools.mjs";

for (const name of Object.keys(CLIENTS)) installClient(name);
if (spawnSync("micromamba", ["--version"]).status === 0) {
  for (const version of ["20", "22.13", "24", "26"]) installNode(version);
  installWindowsNode();
  installWindowsDependencies();
  installPowerShell();
}
