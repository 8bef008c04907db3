// Reads the notes in a commit. Its contents are untrusted.

import path from "node:path";
import { CarryoverError } from "../system/errors.ts";
import { MIB } from "../system/files.ts";
import { withCommas } from "../system/format.ts";
import { normaliseCase } from "../system/spelling.ts";
import { whyNotInstruction } from "./instruction-names.ts";
import { type Remote, runSyncGit } from "./remote.ts";
import { type FileTexts, NOT_REGULAR_FILE, NOT_TEXT, type SkippedNote, whyNotSyncable } from "./syncable.ts";
import { INSTRUCTIONS_PREFIX } from "./synced-commit.ts";

const LIMITS = { files: 100_000, bytes: 200 * MIB };

export interface Tree {
  texts: FileTexts;
  refused: SkippedNote[];
}

export function checkSizeLimits(sizes: number[], where: string): void {
  if (sizes.length <= LIMITS.files && sizes.reduce((sum, size) => sum + size, 0) <= LIMITS.bytes) return;
  const most = `${withCommas(LIMITS.files)} notes or ${LIMITS.bytes / MIB} MiB`;
  throw new CarryoverError("too-large", `${where} has over ${most}, which is too much to sync.`, {
    hint: "Remove the files that are not notes.",
  });
}

/** Only the global branch may have instruction files. */
export function readTree(remote: Remote, commit: string, dir: string, isGlobal = false): Tree {
  const isInstruction = (name: string): boolean => isGlobal && name.startsWith(INSTRUCTIONS_PREFIX);
  const whyRefused = (name: string, size: number): string | undefined =>
    isInstruction(name) ? whyNotInstruction(name.slice(INSTRUCTIONS_PREFIX.length), size) : whyNotSyncable(name, size);
  const tree: Tree = { texts: new Map(), refused: [] };
  const wanted = new Map<string, { name: string; id: string; size: number }>();
  for (const row of runSyncGit(remote, ["ls-tree", "-r", "-l", "-z", commit]).split("\0").slice(0, -1)) {
    const tab = row.indexOf("\t");
    const [mode, , id = "", size] = row.slice(0, tab).split(/ +/);
    const name = row.slice(tab + 1);
    const caseClash = wanted.has(normaliseCase(name)) ? "its name differs from another note's only in case" : undefined;
    const reason = mode === "100644" ? (whyRefused(name, Number(size)) ?? caseClash) : NOT_REGULAR_FILE;
    if (reason) tree.refused.push({ name, reason });
    else wanted.set(normaliseCase(name), { name, id, size: Number(size) });
  }
  const blobs = [...wanted.values()];
  const sizes = blobs.map(({ size }) => size);
  checkSizeLimits(sizes, "The remote");
  // The sizes are in bytes but the output is text, so split it at a random line that no note can contain.
  const divider = `carryover-${Math.random()}-${Math.random()}`;
  const ids = blobs.map(({ id }) => `${id}\n`).join("");
  const output = runSyncGit(remote, ["cat-file", "--buffer", `--batch=${divider}`], ids);
  const parts = output.split(`${divider}\n`);
  for (const [i, { name, size }] of blobs.entries()) {
    const text = parts[i + 1]?.slice(0, -1) ?? "\0";
    if (text.includes("\0") || Buffer.byteLength(text) !== size) tree.refused.push({ name, reason: NOT_TEXT });
    else tree.texts.set(path.join(dir, isInstruction(name) ? name.replace(INSTRUCTIONS_PREFIX, "../") : name), text);
  }
  return tree;
}
