import type { NoteFolder } from "../notes/folder.ts";
import { withScopes } from "../notes/scope.ts";
import { groupBy } from "../system/collections.ts";
import { CarryoverError } from "../system/errors.ts";
import { parseSince } from "../text/dates.ts";
import { analyseWord, splitWords } from "../text/terms.ts";
import { describeSession } from "../transcripts/describe-session.ts";
import { withSources } from "../transcripts/sessions.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Caches } from "./caches.ts";
import { findHits } from "./find-hits.ts";
import { listNoteStats, refreshFolders } from "./note-index.ts";
import { pickPassages } from "./pick-passages.ts";
import { parseQuery, type Query } from "./query.ts";
import type { Searched } from "./spelling.ts";
import type { AnyHit, NoteHit, SearchOptions, SessionHit } from "./types.ts";

/** A note was written to be remembered, so it comes before a session that matches equally well. */
const NOTE_BOOST = 1.25;

/** The hits of one kind, and the terms of the query that none of those documents has. */
interface Results extends Partial<Searched> {
  hits: AnyHit[];
  absent: string[];
}

function searchNotes(caches: Caches, folders: NoteFolder[], query: Query, limit: number, options: SearchOptions) {
  const since = options.since === undefined ? -Infinity : parseSince(options.since);
  return caches.notes.use(async (index): Promise<Results> => {
    const problems = await refreshFolders(caches, index, folders);
    const found = index.read(() => {
      const { hits, excerpt, absent } = findHits(index, listNoteStats(index, folders, since), query, limit);
      const described = hits.slice(0, limit).map(({ doc, score, phrases, passages }): Omit<NoteHit, "scope"> => {
        const note = index.details(doc);
        // The description is shown anyway, so the excerpt comes from the body if that matches too.
        const best = [...passages().slice(0, 2), 0].map((start) => index.passageAt(doc, start));
        const shown = best.find(({ role }) => role !== "heading")?.text ?? note.description;
        const { text, matches } = excerpt(shown);
        return {
          kind: "note",
          ...note,
          score: score * NOTE_BOOST,
          ...(phrases && { phrases }),
          excerpt: text,
          matches,
        };
      });
      return { hits: described, absent };
    });
    for (const problem of problems) options.onProblem?.(problem);
    return {
      ...found,
      hits: await withScopes(folders, found.hits),
      inspect: (work) => caches.notes.use((now) => now.read(() => work(now, listNoteStats(now, folders, since)))),
    };
  });
}

function searchSessions(caches: Caches, workspace: Workspace, query: Query, limit: number, options: SearchOptions) {
  return withSources(caches, workspace, options, (sources, pass, index): Results => {
    const { hits, excerpt, absent } = findHits(index, sources, query, limit);
    const groups = [...groupBy(hits, ({ doc }) => doc.session).values()].slice(0, limit);
    const ids = new Set(groups.map(([{ doc }]) => doc.session));
    const shown = sources.filter(({ session }) => ids.has(session));
    const described = groups.map((group): SessionHit => {
      const [{ doc, score, phrases }] = group;
      const passages = pickPassages(index, group, excerpt);
      const sessionSources = shown.filter(({ session }) => session === doc.session);
      return {
        kind: "session",
        scope: "project",
        ...describeSession(pass, sessionSources),
        score,
        ...(phrases && { phrases }),
        passages,
      };
    });
    return {
      hits: described,
      absent,
      inspect: (work) => caches.sessions.use((now) => now.read(() => work(now, sources))),
    };
  });
}

function endsInUnknownWord(text: string, absent: string[]): boolean {
  const last = splitWords(text).at(-1) ?? "";
  const { parts, whole } = analyseWord(last);
  // A compound such as `parse_date` is also finished if the text has its parts.
  return text.endsWith(last) && [whole ?? parts.at(-1), parts.at(-1)].every((term) => term && absent.includes(term));
}

export async function search(
  caches: Caches,
  workspace: Workspace,
  folders: () => Promise<NoteFolder[]>,
  text: string,
  options: SearchOptions,
): Promise<AnyHit[]> {
  const { limit = 10 } = options;
  if (!Number.isInteger(limit) || limit < 1)
    throw new CarryoverError("bad-input", "The limit must be a whole number above 0.");
  if (![undefined, "notes", "sessions", "instructions"].includes(options.in)) {
    throw new CarryoverError("bad-input", `Cannot search in "${options.in}".`, {
      hint: "Use notes, sessions or instructions.",
    });
  }
  const query = parseQuery(text, { ...options, prefix: !!options.prefix && options.prefix !== "if-unknown" });
  if (query.literal === "") return [];
  const covers = (kind: SearchOptions["in"], byDefault?: boolean) => (options.in ? options.in === kind : byDefault);
  const results: Results[] = [];
  if (covers("notes", !options.host)) results.push(await searchNotes(caches, await folders(), query, limit, options));
  if (covers("sessions", true)) results.push(await searchSessions(caches, workspace, query, limit, options));
  if (covers("instructions", options.withInstructions && !options.host))
    results.push(await (await import("./instructions.ts")).searchInstructions(workspace, query, limit, options));
  const absent = results.map((each) => each.absent).reduce((a, b) => a.filter((term) => b.includes(term)));
  // A second search need not report the same problems again.
  const repeat = (changed: string, changes: SearchOptions) =>
    search(caches, workspace, folders, changed, { ...options, onProblem: undefined, ...changes });
  if (options.prefix === "if-unknown" && endsInUnknownWord(text, absent))
    return (await repeat(text, { prefix: true })).map((hit) => ({ ...hit, completed: true }));
  const corrected =
    options.correct && absent.length > 0 && (await (await import("./spelling.ts")).correctQuery(text, absent, results));
  if (corrected) {
    const hits = await repeat(corrected.apply(text), {
      correct: false,
      phrases: options.phrases?.map(corrected.apply),
    });
    return hits.map((hit) => ({ ...hit, corrections: corrected.corrections }));
  }
  const hits = results.flatMap((each) => each.hits);
  return hits.sort((a, b) => (b.phrases ?? 0) - (a.phrases ?? 0) || b.score - a.score).slice(0, limit);
}
