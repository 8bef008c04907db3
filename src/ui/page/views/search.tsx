import { useEffect, useState } from "preact/hooks";
import type { AnyHit, SearchOptions } from "../../../index.ts";
import { describeCorrections } from "../../../search/corrections.ts";
import { parseQuery } from "../../../search/query.ts";
import { AllSwitch, focus, moveFocusWithArrows, Select } from "../components/controls.tsx";
import { Heading } from "../components/heading.tsx";
import { Hits } from "../components/hits.tsx";
import { Empty, Loaded } from "../components/messages.tsx";
import { type QueryState, useQuery } from "../library.ts";
import { type Route, replaceRoute } from "../route.ts";

const LIMIT = 20;
const KINDS = { "": "Everything", notes: "Notes only", sessions: "Sessions only", instructions: "Instructions only" };
const PAUSE_MS = 250;
const INDEXING = "Reading notes and sessions. Only the first time is slow…";

const RecentSessions = ({ allProjects }: { allProjects: boolean }) => (
  <Loaded answer={useQuery("sessions", { allProjects, limit: LIMIT })} waiting={INDEXING}>
    {(sessions) =>
      sessions.length === 0 ? (
        <Empty title="No sessions yet">Past sessions of your coding agents appear here.</Empty>
      ) : (
        <>
          <h2>Latest sessions</h2>
          <Hits hits={sessions} projects={allProjects ? [] : undefined} />
        </>
      )
    }
  </Loaded>
);

const AllProjectsHits = (props: { hits: AnyHit[]; query: string }) => (
  <Hits {...props} projects={useQuery("projects").value ?? []} />
);

/**
 * A query of only stop words, such as "the" on the way to "theme", is looked for in every text. That is slow and would
 * hold up the next keystrokes, so it waits for a pause in the typing. Until then, the previous query is returned.
 */
function useQueryToRun(typed: string): string {
  const [paused, setPaused] = useState("");
  const query = parseQuery(typed).literal === undefined ? typed : paused;
  useEffect(() => {
    const timer = setTimeout(() => setPaused(typed), query === typed ? 0 : PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return query;
}

function Results({ typed, options }: { typed: string; options: SearchOptions }) {
  const query = useQueryToRun(typed);
  const answer = useQuery("search", query, {
    ...options,
    prefix: "if-unknown",
    correct: true,
    withInstructions: true,
    limit: LIMIT,
  }) as QueryState<AnyHit[]>;
  const isBusy = answer.pending || query !== typed;
  const List = options.allProjects ? AllProjectsHits : Hits;
  return (
    <section aria-label="Results" aria-busy={isBusy}>
      <Loaded
        answer={isBusy && answer.value?.length === 0 ? { pending: true } : answer}
        waiting={answer.value ? "Searching…" : INDEXING}
      >
        {(hits) =>
          hits.length > 0 ? (
            <>
              {hits[0]?.corrections && (
                <p class="callout" role="status">
                  {describeCorrections(hits[0].corrections)}
                </p>
              )}
              <List hits={hits} query={query} />
            </>
          ) : (
            <Empty title="Nothing matches">Try other words{!options.allProjects && ", or search all projects"}.</Empty>
          )
        }
      </Loaded>
    </section>
  );
}

export function SearchView({ q = "", in: kind, all }: Route) {
  const allProjects = !!all;
  return (
    <search class="page" onKeyDown={moveFocusWithArrows}>
      <Heading title="Search" about="Notes, instructions and past sessions, best match first." />
      <div class="search-bar">
        <input
          id="query"
          type="search"
          ref={focus}
          aria-label="Search"
          placeholder="Words, a path or an error message"
          autocomplete="off"
          value={q}
          onInput={(event) => replaceRoute({ q: event.currentTarget.value })}
          // A space finishes the last word, so that it is no longer completed.
          onKeyDown={({ key, isComposing }) =>
            key === "Enter" && !isComposing && /\S$/.test(q) && replaceRoute({ q: `${q} ` })
          }
        />
        <Select label="Look in" value={kind} options={KINDS} onChange={(value) => replaceRoute({ in: value })} />
        <AllSwitch label="All projects" on={allProjects} />
      </div>
      {q.trim() ? (
        <Results typed={q} options={{ in: kind as SearchOptions["in"], allProjects }} />
      ) : kind && kind !== "sessions" ? (
        <Empty title={`Type to search the ${kind}`}>Words, identifiers, paths and questions all work.</Empty>
      ) : (
        <RecentSessions allProjects={allProjects} />
      )}
    </search>
  );
}
