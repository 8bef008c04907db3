// Combines the stored summaries of a session's transcripts.
import { truncateMiddle } from "../../system/format.ts";
import type { SessionIndex } from "../session-cache.ts";
import type { Source } from "../source.ts";
import type { Activity, Results, SessionSummary } from "./types.ts";
import { countCalls, MAX_READ } from "./work.ts";

const MAX_LAST_WORDS = 3000;

const byTime = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

function latestFirst(files: Activity["edited"]): string[] {
  const sorted = files.sort(([, a], [, b]) => byTime(a, b)).reverse();
  return [...new Set(sorted.map(([file]) => file))];
}

const byKey = (sources: Source[]): Source[] => sources.toSorted((a, b) => (a.key < b.key ? -1 : 1));

/** Lists what a session and its subagents edited and committed. It runs for every session in a list, so it does little. */
export function listResults(index: SessionIndex, sources: Source[]): Pick<SessionSummary, "files" | "commits"> {
  const parts = byKey(sources).flatMap((source) => {
    const fields = index.summaryFields(source, ["$.done.edited", "$.done.commits", "$.latest"]);
    const [edited, commits, latest] = fields as [Results["edited"], Results["commits"], Results?];
    return latest ? [{ edited, commits }, latest] : [];
  });
  const [edits, commits] = [parts.flatMap((part) => part.edited), parts.flatMap((part) => part.commits)];
  // A host may write a record again, and two transcripts of one session may have the same records.
  const distinct = new Map(commits.map((commit) => [JSON.stringify(commit), commit]));
  return { files: latestFirst(edits), commits: [...distinct.values()].sort((a, b) => byTime(a.at, b.at)) };
}

/** Gives the rest of the summary. The files read come from all `sources`, and everything else from the `main` one. */
export function summariseState(
  index: SessionIndex,
  main: Source,
  sources: Source[],
  files: string[],
): Omit<SessionSummary, "files" | "commits"> {
  const parts = byKey(sources).flatMap((source) => {
    const stored = index.summary(source);
    return stored ? { source, ...countCalls(stored.done, stored.done.recent) } : [];
  });
  const { tasks = [], plan, failures } = parts.find(({ source }) => source === main) ?? {};
  const edited = new Set(files);
  const reply = index.lastReply(main);
  const failure = failures?.at(-1);
  return {
    filesRead: latestFirst(parts.flatMap(({ read }) => read))
      .filter((file) => !edited.has(file))
      .slice(0, MAX_READ),
    tasks: tasks.map(({ text, status }) => ({ text, status })),
    ...(plan && { plan }),
    ...(failure && { failure: { command: failure.command, error: failure.error, at: failure.at } }),
    ...(reply && { lastWords: { text: truncateMiddle(reply.text, MAX_LAST_WORDS), at: reply.at } }),
  };
}
