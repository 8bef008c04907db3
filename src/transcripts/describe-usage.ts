import { count, formatAge, formatDay } from "../system/format.ts";
import type { NoteUsage, Usage } from "./note-uses.ts";

export function describeNoteUsage(usage: NoteUsage | undefined): string {
  if (!usage?.lastUsed) return "None of the counted sessions recalled or opened it.";
  const { recalled, opened, sessions, lastUsed } = usage;
  const times = [
    recalled > 0 && `recalled ${count(recalled, "time")}`,
    opened > 0 && `opened ${count(opened, "time")}`,
  ];
  return `Last used ${formatAge(lastUsed)}: ${times.filter(Boolean).join(" and ")} in ${count(sessions, "session")}.`;
}

/** `advice` says how to count the sessions that were left out. */
export function describeCoverage({ sessions, since, complete }: Omit<Usage, "notes">, advice = ""): string {
  const counted = since && `Use was counted in ${count(sessions, "session")} since ${formatDay(since)}.`;
  return [counted, !complete && `Some sessions were left out${advice && `; ${advice}`}.`].filter(Boolean).join(" ");
}
