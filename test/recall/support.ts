import fs from "node:fs";
import path from "node:path";

export const filesUnder = (dir) =>
  fs
    .readdirSync(dir, { recursive: true })
    .map((name) => path.join(dir, name))
    .filter((file) => fs.statSync(file).isFile());

/** Everything in carryover's own folder, as one text. */
export const ownBytes = (box) =>
  filesUnder(box.path("home/.carryover"))
    .map((file) => fs.readFileSync(file, "latin1"))
    .join("\n");
