// Ways in which an installed carryover can break, each with the message that doctor should give.
import fs from "node:fs";

export const LAUNCHER = "home/.carryover/bin/carryover";

const editLauncher = (box, edit) => box.write({ [LAUNCHER]: edit(box.read(LAUNCHER)) });
const pointAt = (box, name, file) =>
  editLauncher(box, (text) => text.replace(new RegExp(`^${name}=.*`, "m"), `${name}=${box.path(file)}`));

/** Points the launcher at a package whose whole program is `source`. */
export function replacePackage(box, source) {
  box.write({ "package/cli.js": source });
  pointAt(box, "cli", "package/cli.js");
}
const damagedPackage = (source) => ({ cause: /damaged/, apply: (box) => replacePackage(box, source) });

export const BREAKAGES = {
  "the data folder is deleted": {
    cause: /launcher .* is missing/,
    apply: (box) => fs.rmSync(box.path("home/.carryover"), { recursive: true }),
  },
  "the launcher is cut short": {
    cause: /damaged/,
    apply: (box) => editLauncher(box, (text) => text.slice(0, text.indexOf("no longer"))),
  },
  "the package is gone": { cause: /package is no longer/, apply: (box) => pointAt(box, "cli", "gone/cli.js") },
  "Node is gone": { cause: /Node is no longer/, apply: (box) => pointAt(box, "node", "gone/node") },
  "the package is cut short": damagedPackage("function main() {"),
  "the program crashes": damagedPackage('process.kill(process.pid, "SIGSEGV");'),
  "the program prints garbage and exits 2": damagedPackage(
    'console.log("{garbage"); console.error("no"); process.exit(2);',
  ),
};
