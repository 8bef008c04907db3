// The steps that a hook runs for each kind of event. Each loads its own code, since a hook runs on every prompt.

import type { EventKind } from "../hosts/hooks.ts";
import type { HookStep } from "./call.ts";
import { announceGlobalChanges } from "./global-steps.ts";
import { sendInstructionsAt, sendInstructionsOnTouch, sendInstructionsToSubagent } from "./instruction-steps.ts";
import { recordKeptContext } from "./kept-context.ts";
import { detectLostContext } from "./lost-context.ts";
import { pointToSession, recallNotes } from "./recall-steps.ts";
import { remindAfterCompaction, sendNamedBrief, sendStartLineAt } from "./session-steps.ts";
import {
  announceReview,
  announceSyncConflicts,
  autoSync,
  autoSyncIfNoEndEvent,
  catchUp,
  maintainNotes,
  removeOldRecords,
  startHistory,
  warnIfUntrusted,
} from "./upkeep-steps.ts";

const forgetInjected: HookStep = async ({ injected }) => void injected.reset();

export const STEPS: Record<EventKind, HookStep[]> = {
  start: [
    recordKeptContext,
    sendInstructionsAt("start"),
    sendStartLineAt("start"),
    warnIfUntrusted,
    startHistory,
    autoSync,
  ],
  reset: [
    forgetInjected,
    recordKeptContext,
    sendInstructionsAt("start"),
    sendStartLineAt("start"),
    remindAfterCompaction,
  ],
  prompt: [
    detectLostContext,
    sendInstructionsAt("prompt"),
    sendStartLineAt("prompt"),
    sendNamedBrief,
    recallNotes,
    pointToSession,
    announceGlobalChanges,
  ],
  touch: [sendInstructionsToSubagent, sendInstructionsOnTouch],
  "turn-end": [
    announceGlobalChanges,
    maintainNotes,
    catchUp,
    announceReview,
    announceSyncConflicts,
    autoSyncIfNoEndEvent,
  ],
  "session-end": [maintainNotes, autoSync, catchUp, removeOldRecords],
};
