import { applyPlan } from "../changes/apply.ts";
import { CarryoverError, causeOf } from "../system/errors.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { snapshotsSince } from "./checkpoints.ts";
import { append, type Entry, type Log, type Snapshot } from "./log.ts";
import { checkReach, readExactly } from "./reach.ts";
import { digestOf, snapshot } from "./snapshots.ts";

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

/** Whether the file was ever found otherwise than the session had left it. */
function wasChangedByOthers(taken: Snapshot[], now: string | null): boolean {
  const found = [...taken.slice(1).map(({ digests }) => digests?.before), digestOf(now)];
  return taken.some(({ digests }, i) => digests && found[i] && digests.after !== found[i]);
}

/** Puts the files back as they were at a prompt, in one change. What that overwrites is snapshotted first. */
export async function restoreFiles(workspace: Workspace, log: Log, id: string): Promise<Rewound> {
  const skipped: Rewound["skipped"] = [];
  const plan = [...snapshotsSince(log, id)].flatMap(([path, taken]) => {
    const first = taken[0] as Snapshot;
    try {
      checkReach(workspace, path);
      const change = { path, before: readExactly(path), after: textOf(first) };
      if (change.before === change.after) return [];
      if (!wasChangedByOthers(taken, change.before)) return change;
      const where = first.copy ? ` Its earlier text is in ${first.copy}.` : "";
      skipped.push({ path, reason: `It was also changed outside this session, and that would be lost.${where}` });
    } catch (error) {
      skipped.push({ path, reason: causeOf(error) });
    }
    return [];
  });
  for (const change of plan) snapshot(workspace, log, change.path, change);
  if (plan.length > 0) await applyPlan(workspace, plan);
  return { restored: plan.map(({ path }) => path), skipped };
}

/** Goes on from before a prompt. The transcript keeps what followed, on a branch that nothing leads to. */
export function cutConversation(log: Log, prompt: Entry): void {
  const { parentUuid } = prompt;
  append(log, { parentUuid, type: "system", subtype: "informational", level: "info", content: "Conversation rewound" });
  log.entries = log.entries.slice(0, log.entries.indexOf(prompt));
}
