import type { NoteUsage, Usage } from "../../index.ts";
import { count, formatAge, formatDay } from "../../system/format.ts";

export function describeNoteUsage({ recalled, opened, sessions, lastUsed }: NoteUsage): string {
  if (!lastUsed) return "No session that was counted recalled or opened it.";
  const times = [
    recalled > 0 && `recalled ${count(recalled, "time")}`,
    opened > 0 && `opened ${count(opened, "time")}`,
  ];
  return `Last used ${formatAge(lastUsed)}: ${times.filter(Boolean).join(" and ")} in ${count(sessions, "session")}.`;
}

export function describeCoverage({ sessions, since, complete }: Omit<Usage, "notes">): string {
  const counted = since && `Use was counted in ${count(sessions, "session")} since ${formatDay(since)}.`;
  return [counted, !complete && "Some sessions were left out; --wait counts all that can be read."]
    .filter(Boolean)
    .join(" ");
}
