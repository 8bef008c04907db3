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

export const archiveFiles = (box) => filesUnder(box.path("home/.carryover/archive"));
export const archivedText = (box) =>
  archiveFiles(box)
    .map((file) => fs.readFileSync(file, "utf8"))
    .join("");

export const dropCache = (box) => fs.rmSync(box.path("home/.carryover/cache"), { recursive: true, force: true });
