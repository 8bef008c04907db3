import { useState } from "preact/hooks";
import { HOST_NAMES } from "../../../hosts/names.ts";
import type { Session } from "../../../index.ts";
import {
  describeNoSessions,
  formatTimes,
  groupByDay,
  listDetails,
  summariseFiles,
} from "../../../transcripts/work-log/wording.ts";
import { AllSwitch, Button, moveFocusWithArrows, Select } from "../components/controls.tsx";
import { Heading } from "../components/heading.tsx";
import { Empty, Loaded, MessageText } from "../components/messages.tsx";
import { useQuery } from "../library.ts";
import { baseName, shortPaths, shortSessionPath, start } from "../paths.ts";
import { href, type Route, replaceRoute } from "../route.ts";
import { useRememberedCount } from "../scroll-restoration.ts";

const PAGE_SIZE = 50;
const MAX_SUGGESTIONS = 500;
const HOSTS = { "": "All agents", ...start.hostLabels };

const breakAtSlashes = (paths: string) => paths.split(/(?<=[\\/])/).flatMap((part) => [part, <wbr />]);

const SessionRow = ({ session, showProject }: { session: Session; showProject: boolean }) => (
  <li>
    <a class="row" href={href({ view: "session", id: session.sessionId })}>
      <time class="meta" dateTime={session.lastActive}>
        {formatTimes(session)}
      </time>
      <strong>{session.title || "Untitled session"}</strong>
      <span class="meta">
        <MessageText
          text={listDetails(session, {
            project: showProject ? baseName : undefined,
            host: start.hostLabels[session.host],
          }).join(" · ")}
        />
      </span>
      {session.files.length > 0 && (
        <span class="path muted">
          {breakAtSlashes(summariseFiles(session.files, (file) => shortSessionPath(file, session.cwd)))}
        </span>
      )}
    </a>
  </li>
);

const Timeline = ({ sessions, showProject }: { sessions: Session[]; showProject: boolean }) =>
  groupByDay(sessions).map(([day, group]) => (
    <div key={day}>
      <h2>{day}</h2>
      <ol class="panel timeline">
        {group.map((session) => (
          <SessionRow key={session.sessionId} session={session} showProject={showProject} />
        ))}
      </ol>
    </div>
  ));

export function SessionsView({ file: typed = "", host: hostName, all }: Route) {
  const [file, host, allProjects] = [typed.trim(), HOST_NAMES.find((name) => name === hostName), !!all];
  const [limit, setLimit] = useRememberedCount("sessions", PAGE_SIZE);
  // One more than is shown tells whether there are more.
  const answer = useQuery("sessions", {
    file: file || undefined,
    fromRoot: true,
    host,
    allProjects,
    limit: limit + 1,
  });
  // The suggestions come from the whole list, so they stay while a half-typed path matches no session.
  const [suggestions, setSuggestions] = useState<string[]>([]);
  function suggestFiles(): void {
    const files = answer.value?.flatMap((session) => session.files) ?? [];
    if (!file) setSuggestions([...new Set(files)].slice(0, MAX_SUGGESTIONS).map(shortPaths));
  }
  return (
    <div class="page">
      <Heading title="Sessions" about="What you did with each agent, latest first." />
      <div class="search-bar">
        <input
          type="search"
          list="edited-files"
          aria-label="Edited file or folder"
          placeholder="Only sessions that edited this file or folder"
          autocomplete="off"
          spellcheck={false}
          value={typed}
          onFocus={suggestFiles}
          onInput={(event) => replaceRoute({ file: event.currentTarget.value })}
        />
        <datalist id="edited-files">
          {suggestions.map((path) => (
            <option value={path} />
          ))}
        </datalist>
        <Select label="Agent" value={host} options={HOSTS} onChange={(value) => replaceRoute({ host: value })} />
        <AllSwitch label="All projects" on={allProjects} />
      </div>
      <section aria-label="Timeline" aria-busy={answer.pending} onKeyDown={moveFocusWithArrows}>
        <Loaded answer={answer} waiting="Reading sessions. Only the first time is slow…">
          {(sessions) =>
            sessions.length > 0 ? (
              <>
                <Timeline sessions={sessions.slice(0, limit)} showProject={allProjects} />
                {(sessions.length > limit || (answer.pending && limit > PAGE_SIZE)) && (
                  <Button class="more" onClick={() => setLimit(limit + 4 * PAGE_SIZE)}>
                    Show earlier sessions
                  </Button>
                )}
              </>
            ) : (
              <Empty title={describeNoSessions({ file, host })}>
                {file
                  ? "Give the whole path, from the project's root."
                  : "Past sessions of your coding agents appear here."}
              </Empty>
            )
          }
        </Loaded>
      </section>
    </div>
  );
}
