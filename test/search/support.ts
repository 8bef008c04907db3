import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { tryOrUndefined } from "../../src/system/errors.ts";

export const filesUnder = (dir) =>
  fs
    .readdirSync(dir, { recursive: true })
    .map((name) => path.join(dir, name))
    .filter((file) => fs.statSync(file).isFile());

/** Unpacks as much as it can of each compressed block in a file's bytes, whether or not a row still refers to it. */
const unpackBlocks = (bytes: string): string[] =>
  // biome-ignore lint/suspicious/noControlCharactersInRegex: zlib's header has one.
  [...bytes.matchAll(/x\x01/g)].map(({ index }) => {
    for (let size = 1 << 17; size > 16; size = Math.floor(size * 0.8)) {
      const packed = Buffer.from(bytes.slice(index, index + size), "latin1");
      const text = tryOrUndefined(() => zlib.inflateSync(packed, { finishFlush: zlib.constants.Z_SYNC_FLUSH }));
      if (text) return text.toString("latin1");
    }
    return "";
  });

/** Everything in carryover's own folder, as one text. */
export const ownBytes = (box) =>
  filesUnder(box.path("home/.carryover"))
    .map((file) => fs.readFileSync(file, "latin1"))
    .flatMap((bytes) => [bytes, ...unpackBlocks(bytes)])
    .join("\n");

export const archiveFiles = (box) => filesUnder(box.path("home/.carryover/archive"));
export const archivedText = (box) =>
  archiveFiles(box)
    .map((file) => fs.readFileSync(file, "utf8"))
    .join("");

export const dropCache = (box) => fs.rmSync(box.path("home/.carryover/cache"), { recursive: true, force: true });
