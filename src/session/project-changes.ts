// The one way in which a session changes files of the project: first the snapshots, then the files.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import type { Plan } from "../changes/plan.ts";
import { CarryoverError } from "../system/errors.ts";
import { isHomeless } from "../workspace/places.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { readExactly } from "./reach.ts";
import { digestOf } from "./snapshot-text.ts";
import { addSnapshot, modeOf, takeSnapshot } from "./snapshots.ts";
import type { State } from "./state.ts";

/** A session with no home keeps the lock and the journal, which hold no text, in a temporary folder. */
async function apply(workspace: Workspace, plan: Plan): Promise<unknown> {
  if (!isHomeless(workspace.dataDir)) return applyPlan(workspace, plan);
  const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), "carryover-"));
  return applyPlan({ dataDir }, plan).finally(() => fs.rmSync(dataDir, { recursive: true, force: true }));
}

/** A file whose change has a `form.mode` gets that mode. `whole` keeps a whole copy of each file. */
export async function changeProject(state: State, plan: Plan, { whole = false } = {}): Promise<void> {
  const stale = plan.find((change) => readExactly(change.path) !== change.before);
  if (stale)
    throw new CarryoverError("conflict", `${stale.path} has changed since it was read.`, { hint: "Try again." });
  const snapshots = plan.map(({ path: file, before, after, form }) => {
    const mode = after === null ? undefined : (form?.mode ?? modeOf(file));
    return takeSnapshot(state, file, before, { after: { digest: digestOf(after), mode }, whole });
  });
  try {
    await apply(state.briefing.workspace, plan);
  } catch (error) {
    // Without this, a rewind would take the unchanged files for someone else's work.
    for (const taken of snapshots) addSnapshot(state, { ...taken, before: taken.after, after: taken.before });
    throw error;
  }
  for (const { path: file, after, form } of plan) {
    if (after !== null && form?.mode !== undefined) fs.chmodSync(file, form.mode);
  }
}
