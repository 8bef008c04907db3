// The journal makes a plan atomic. Its file name shows how far a killed process got. A change that was `staging`
// (writing temporary files) is discarded, and one that was `swapping` (moving them into place) is finished.
import fs from "node:fs";
import path from "node:path";
import { tryOrUndefined } from "../../system/errors.ts";
import { readText, renameFile } from "../../system/files.ts";
import { checkFormatVersion } from "../../workspace/data-folder.ts";
import type { Plan } from "../plan.ts";
import type { Change } from "../store.ts";
import {
  cleanUp,
  flushFolders,
  isSwapped,
  planStep,
  removeFile,
  requireUnchanged,
  rollBack,
  type Step,
  stage,
  swap,
  versionWithoutCtime,
} from "./steps.ts";
import { tryWrite } from "./write-error.ts";

const FORMAT = 1;

interface Journal {
  format: number;
  steps: Step[];
  change?: Change;
}

const journalPaths = (dataDir: string) => ({
  staging: path.join(dataDir, "staging.json"),
  swapping: path.join(dataDir, "swapping.json"),
});

function readJournal(file: string): Journal | undefined {
  const text = readText(file);
  if (text === undefined) return undefined;
  // A journal that does not parse was cut short, so nothing else had been written yet.
  const journal: Journal = tryOrUndefined(() => JSON.parse(text)) ?? { format: FORMAT, steps: [] };
  checkFormatVersion(file, journal.format, FORMAT);
  return journal;
}

/** Finishes or discards the write of a killed process. `record` must accept a change that it already has. */
export async function recoverInterruptedWrite(
  dataDir: string,
  record: (change: Change) => Promise<void>,
): Promise<void> {
  const { staging, swapping } = journalPaths(dataDir);
  for (const file of [staging, swapping]) {
    const journal = readJournal(file);
    if (!journal) continue;
    const finished = tryWrite(file, () => {
      const pending = journal.steps.filter((step) => !isSwapped(step));
      // If someone has since edited a file that was still to be replaced, their edit is kept.
      const finish =
        file === swapping && pending.every(({ target, version }) => versionWithoutCtime(target) === version);
      if (finish) pending.forEach(swap);
      return finish;
    });
    if (finished && journal.change) await record(journal.change);
    tryWrite(file, () => {
      cleanUp(journal.steps, finished);
      removeFile(file);
    });
  }
}

/** The caller must have the lock. If `record` throws, the files are restored. Returns the inverse plan. */
export function applyToFiles(
  dataDir: string,
  plan: Plan,
  given: Change | undefined,
  record: (change: Change) => void,
): Plan {
  const { staging, swapping } = journalPaths(dataDir);
  const recorded = new Set(given?.files.map((diff) => diff.path));
  const tag = Math.random().toString(36).slice(2, 10);
  const work = plan.map((file, i) => {
    const check = (): void => requireUnchanged(file, file.after === null && !recorded.has(file.path));
    const version = versionWithoutCtime(file.path);
    check();
    return { file, check, step: { ...tryWrite(file.path, () => planStep(file, `${tag}-${i}`)), version } };
  });
  const steps = work.map(({ step }) => step);
  const stepsByPath = new Map(work.map(({ file, step }) => [file.path, step]));
  const attributesFor = (file: string) => ({
    madeFolder: stepsByPath.get(file)?.madeFolder,
    form: stepsByPath.get(file)?.form,
  });
  const change = given && { ...given, files: given.files.map((diff) => ({ ...diff, ...attributesFor(diff.path) })) };

  const swapped: Step[] = [];
  try {
    // The error names the user's file, because the journal's path would mean nothing to them.
    tryWrite(plan[0]?.path ?? staging, () =>
      fs.writeFileSync(staging, JSON.stringify({ format: FORMAT, steps, change })),
    );
    for (const { file, step } of work) tryWrite(file.path, () => stage(step, file));
    tryWrite(swapping, () => renameFile(staging, swapping));
    for (const { file, check, step } of work) {
      // Deleting a symlink loses no text, and an earlier step may have deleted its target.
      if (step.staged || !step.form?.link) check();
      tryWrite(file.path, () => swap(step));
      swapped.push(step);
    }
    flushFolders(steps);
    if (change) record(change);
  } catch (error) {
    tryWrite(staging, () => {
      if (fs.existsSync(swapping)) renameFile(swapping, staging);
      swapped.reverse().forEach(rollBack);
      cleanUp(steps, false);
      removeFile(staging);
    });
    throw error;
  }
  try {
    cleanUp(steps, true);
    removeFile(swapping);
  } catch {
    // The change has been applied, and the next writer will clean up.
  }
  return plan.toReversed().map(({ path, before, after }) => {
    const { madeFolder: prune, form } = attributesFor(path);
    return { path, before: after, after: before, prune, form };
  });
}
