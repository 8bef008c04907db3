// Makes a plan all or nothing. The journal's name says how far a run got: after a kill, a change that was still
// `staging` is discarded and one that was `swapping` is finished.
import fs from "node:fs";
import path from "node:path";
import { tryOrUndefined } from "../../system/errors.ts";
import { readText } from "../../system/files.ts";
import { checkFormatVersion } from "../../workspace/data-folder.ts";
import type { Plan } from "../plan.ts";
import type { Change } from "../store.ts";
import {
  backUp,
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

const journalsIn = (dataDir: string) => ({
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

/** Settles what a killed writer left. `record` may be given a change that it has already. */
export async function recoverInterruptedWrite(
  dataDir: string,
  record: (change: Change) => Promise<void>,
): Promise<void> {
  const { staging, swapping } = journalsIn(dataDir);
  for (const file of [staging, swapping]) {
    const journal = readJournal(file);
    if (!journal) continue;
    const finished = tryWrite(file, () => {
      const left = journal.steps.filter((step) => !isSwapped(step));
      // Where someone has since edited a file that was still to be replaced, their edit stands.
      const finish = file === swapping && left.every(({ target, version }) => versionWithoutCtime(target) === version);
      if (finish) left.forEach(swap);
      return finish;
    });
    if (finished && journal.change) await record(journal.change);
    tryWrite(file, () => {
      cleanUp(journal.steps, finished);
      removeFile(file);
    });
  }
}

/** Needs the lock. If `record` throws, the files are put back. Returns the plan that takes this one back. */
export function applyToFiles(
  dataDir: string,
  plan: Plan,
  given: Change | undefined,
  record: (change: Change) => void,
): Plan {
  const { staging, swapping } = journalsIn(dataDir);
  const recorded = new Set(given?.files.map((diff) => diff.path));
  const tag = Math.random().toString(36).slice(2, 10);
  const work = plan.map((file, i) => {
    const check = (): void => requireUnchanged(file, file.after === null && !recorded.has(file.path));
    const version = versionWithoutCtime(file.path);
    check();
    return { file, check, step: { ...tryWrite(file.path, () => planStep(file, `${tag}-${i}`)), version } };
  });
  const steps = work.map(({ step }) => step);
  const made = new Map(work.map(({ file, step }) => [file.path, step]));
  const traitsOf = (file: string) => ({ madeFolder: made.get(file)?.madeFolder, form: made.get(file)?.form });
  const change = given && { ...given, files: given.files.map((diff) => ({ ...diff, ...traitsOf(diff.path) })) };

  const swapped: Step[] = [];
  try {
    // A failure is worded with the file that the user asked for: the journal would mean nothing to them.
    tryWrite(plan[0]?.path ?? staging, () =>
      fs.writeFileSync(staging, JSON.stringify({ format: FORMAT, steps, change })),
    );
    for (const { file, step } of work) {
      tryWrite(file.path, () => {
        stage(step, file);
        backUp(step);
      });
    }
    tryWrite(swapping, () => fs.renameSync(staging, swapping));
    for (const { file, check, step } of work) {
      // Deleting a link loses no text, and what it points to may have gone a step earlier.
      if (step.staged || !step.form?.link) check();
      tryWrite(file.path, () => swap(step));
      swapped.push(step);
    }
    flushFolders(steps);
    if (change) record(change);
  } catch (error) {
    tryWrite(staging, () => {
      if (fs.existsSync(swapping)) fs.renameSync(swapping, staging);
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
    // The change stands, and the next writer clears up.
  }
  return plan.toReversed().map(({ path, before, after }) => {
    const { madeFolder: prune, form } = traitsOf(path);
    return { path, before: after, after: before, prune, form };
  });
}
