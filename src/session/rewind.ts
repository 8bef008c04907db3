import { applyPlan } from "../changes/apply.ts";
import { CarryoverError, causeOf } from "../system/errors.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { snapshotsSince } from "./checkpoints.ts";
import { append, type Entry, type Log, type Snapshot } from "./log.ts";
import { checkWritable, readExactly } from "./reach.ts";
import { snapshot } from "./snapshots.ts";

export interface Rewound {
  restored: string[];
  /** Files that stay as they are. */
  skipped: { path: string; reason: string }[];
}

function textOf({ copy, text }: Snapshot): string | null {
  const kept = copy ? readExactly(copy) : text;
  if (kept === null) throw new CarryoverError("not-found", `Its snapshot, ${copy}, has been deleted.`);
  return kept ?? null;
}

/** Puts the files back as they were at a prompt, in one change. What that overwrites is snapshotted first. */
export async function restoreFiles(workspace: Workspace, log: Log, id: string): Promise<Rewound> {
  const skipped: Rewound["skipped"] = [];
  const plan = snapshotsSince(log, id).flatMap((taken) => {
    try {
      checkWritable(workspace, taken.path);
      const change = { path: taken.path, before: readExactly(taken.path), after: textOf(taken) };
      return change.before === change.after ? [] : change;
    } catch (error) {
      skipped.push({ path: taken.path, reason: causeOf(error) });
      return [];
    }
  });
  for (const { path } of plan) snapshot(workspace, log, path);
  if (plan.length > 0) await applyPlan(workspace, plan);
  return { restored: plan.map(({ path }) => path), skipped };
}

/** Goes on from before a prompt. The transcript keeps what followed, on a branch that nothing leads to. */
export function cutConversation(log: Log, prompt: Entry): void {
  const { parentUuid } = prompt;
  append(log, { parentUuid, type: "system", subtype: "informational", level: "info", content: "Conversation rewound" });
  log.entries = log.entries.slice(0, log.entries.indexOf(prompt));
}
