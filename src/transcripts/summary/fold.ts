// Adds turns and facts to a transcript's stored summary. The result does not depend on how they are split into batches.
import { hashText } from "../../hosts/reading/values.ts";
import type { DatedFact, Turn } from "../../hosts/transcript.ts";
import { listCommits } from "./commits.ts";
import { findPlanTitle, improveTitle } from "./titles.ts";
import type { Activity, Call, Results, StoredSummary } from "./types.ts";
import { listUses } from "./uses.ts";
import { countCalls } from "./work.ts";

/** An agent may make many calls at once, and their results then follow the last of them. */
const RECENT_CALLS = 32;

/** A patch is one call with several facts. Some models reuse ids, so only the latest call with this id is meant. */
function cancelCall(recent: Call[], call: string | undefined): Call[] {
  const latest = recent.findLast((one) => one.call === call);
  if (latest?.kind === "plan") latest.refused = true;
  return recent.filter((one) => one.call !== call || one.at !== latest?.at || one.kind === "plan");
}

/** Adds a new call to the recent ones, or applies a result to its call. */
function addFact(recent: Call[], fact: DatedFact): Call[] {
  const { kind, at } = fact;
  // Hosts' ids are long, and they would take up a quarter of the stored summary.
  const call = fact.call && hashText(fact.call).toString(36);
  if (kind === "cancel") return cancelCall(recent, call);
  if (kind !== "commit" && kind !== "failure" && kind !== "success") {
    recent.push({ ...fact, call });
    return recent;
  }
  const command = recent.findLast((one) => one.call === call);
  if (command?.kind !== "command") return kind === "failure" && call ? cancelCall(recent, call) : recent;
  if (at > command.at) command.endedAt = at;
  if (kind === "failure") command.error = fact.text;
  if (kind === "commit")
    command.commits = [
      ...(command.commits ?? []),
      { hash: fact.hash, subject: fact.text, branch: fact.branch, at: command.at },
    ];
  return recent;
}

function foldFacts(done: Activity, facts: DatedFact[]): Activity {
  let { recent, planTitle } = done;
  const settled: Call[] = [];
  for (const fact of facts) {
    if (fact.kind === "plan" && !fact.subagent) planTitle ??= findPlanTitle(fact.text);
    recent = addFact(recent, fact);
    // The facts of the newest call always stay, however many files it changes.
    const newest = recent.at(-1)?.call;
    while (recent.length > RECENT_CALLS && (!newest || recent[0]?.call !== newest))
      settled.push(recent.shift() as Call);
  }
  return { ...countCalls(done, settled), recent, planTitle };
}

export function foldSummary(
  { title, done }: Partial<StoredSummary>,
  added: { turns: Turn[]; facts: DatedFact[] },
): StoredSummary {
  const start = done ?? { edited: [], read: [], uses: [], commits: [], tasks: [], failures: [], recent: [] };
  const work = foldFacts(start, added.facts);
  const latest: Results = { edited: [], commits: [], uses: work.recent.flatMap(listUses) };
  for (const call of work.recent) {
    if (call.kind === "edit") latest.edited.push([call.path, call.at]);
    if (call.kind === "command") latest.commits.push(...listCommits(call));
  }
  return { title: added.turns.reduce(improveTitle, title), done: work, latest };
}
