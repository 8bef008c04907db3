import path from "node:path";
import { recordOutsideChanges } from "../changes/commit.ts";
import { fingerprint } from "../changes/fingerprint.ts";
import { findSecretWordsInNames, maskWords, maskWordsInChange } from "../changes/mask-names.ts";
import type { Change, Plan, StoreReader } from "../changes/store.ts";
import { maskSecrets } from "../secrets/index.ts";
import { CarryoverError, errorCode, errorMessage } from "../system/errors.ts";
import { isInside } from "../system/paths.ts";
import type { NoteFolder } from "./folder.ts";
import { readHistory } from "./history.ts";

export interface Copied {
  /** The memory folder of the copy. */
  dir: string;
  files: number;
  /** The number of changes copied from the history. */
  changes: number;
  /** The files whose secrets are masked in the copy. */
  masked: string[];
  skipped: { path: string; cause: string }[];
}

async function readAll(store: StoreReader, from: string, to: string) {
  const toNewPath = (file: string): string => path.join(to, path.relative(from, file));
  const plan: Plan = [];
  const skipped: Copied["skipped"] = [];
  const withSecrets: { path: string; text: string }[] = [];
  for (const { path, size, modified } of await store.list(from)) {
    try {
      const text = await store.read(path);
      if (text === null) continue;
      if (text.includes("\uFFFD") && Buffer.byteLength(text) !== size) {
        skipped.push({ path, cause: "It is not UTF-8 text." });
        continue;
      }
      const after = await maskSecrets(text);
      if (after !== text) withSecrets.push({ path, text });
      plan.push({ path: toNewPath(path), before: null, after, modified });
    } catch (error) {
      if (errorCode(error) === "external") throw error;
      skipped.push({ path, cause: errorMessage(error) });
    }
  }
  // All folders on a machine share one history, so a copied change with the same id would replace the original.
  const toNewId = (id: string): string => fingerprint(to + id);
  const changes = (await readHistory(store, from, {})).reverse().flatMap((change): Change[] => {
    const files = change.files
      .filter((diff) => diff.folder === from && isInside(from, diff.path))
      .map((diff) => ({ ...diff, folder: to, path: toNewPath(diff.path), madeFolder: undefined }));
    const ids = { id: toNewId(change.id), undoes: change.undoes && toNewId(change.undoes) };
    return files.length > 0 ? [{ ...change, ...ids, files }] : [];
  });
  // A note is named after its first words, so its name and the links to it may hold a part of the secret.
  const secretWords = await findSecretWordsInNames(withSecrets);
  const mask = (value: string): string => maskWords(value, secretWords);
  return {
    plan: plan.map((file) => ({ ...file, path: mask(file.path), after: file.after && mask(file.after) })),
    changes: changes.map((change) => maskWordsInChange(change, secretWords)),
    masked: withSecrets.map(({ path }) => path),
    skipped,
  };
}

/** Copies every file and its history into an empty memory. It never takes both locks at once. */
export async function copyFolder(from: NoteFolder, { store, dir }: NoteFolder): Promise<Copied> {
  const { plan, changes, masked, skipped } = await from.store.write((source) => readAll(source, from.dir, dir));
  await store.write(async (transaction) => {
    if ((await transaction.list(dir)).length > 0) {
      throw new CarryoverError("conflict", `The memory to copy into, ${dir}, already contains files.`, {
        hint: "Nothing was changed. Copy into an empty one.",
      });
    }
    // The history is written first, so that a copy that is killed between the two steps can be run again.
    await transaction.rewrite(changes, []);
    await transaction.apply(plan);
    await recordOutsideChanges(transaction, dir);
  });
  return { dir, files: plan.length, changes: changes.length, masked, skipped };
}
