import type { Conversation, Turn } from "../../../index.ts";
import { count } from "../../../system/format.ts";
import { listDetails, speakerName, splitBySpeaker } from "../../../transcripts/work-log/wording.ts";
import { ContinueSession } from "../components/continue-session.tsx";
import { Button, Paged } from "../components/controls.tsx";
import { Heading } from "../components/heading.tsx";
import { Markdown } from "../components/markdown.tsx";
import { Markable, Matches } from "../components/matches.tsx";
import { Age, Loaded, MessageText } from "../components/messages.tsx";
import { useQuery } from "../library.ts";
import { abbreviateHome, shortPaths, shortSessionPath, start } from "../paths.ts";
import { href, type Route, route } from "../route.ts";
import { useRememberedCount } from "../scroll-restoration.ts";

/** The number of turns that are first shown on each side of the matching turn. */
const CONTEXT_TURNS = 40;

/** `Matches` scrolls to the matching words. If none of them is shown, this goes to the start of the turn. */
function reveal(element: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
  if (!element?.querySelector("mark")) element?.scrollIntoView();
}

function TurnRow({ turn, before, found }: { turn: Turn; before?: Turn; found?: string }) {
  // A turn with a command that the user typed has several rows, and the match may be in any of them.
  const isFound = turn.uuid === found && before?.uuid !== found;
  const body = (
    <>
      {turn.text && <Markdown text={turn.text} typed={turn.role === "user"} />}
      {turn.actions?.map((action) => (
        <p class="tool-call">
          <Markable text={shortPaths(action)} />
        </p>
      ))}
    </>
  );
  return (
    <li class={`turn ${turn.role}`} aria-current={isFound} tabIndex={-1} ref={isFound ? reveal : undefined}>
      <div class="speaker" title={new Date(turn.at).toString()}>
        {(isFound || !before || speakerName(before) !== speakerName(turn)) && speakerName(turn)}
      </div>
      <div class="turn-body">{turn.uuid === found ? <Matches>{body}</Matches> : body}</div>
    </li>
  );
}

/** Each file links to the sessions that edited it, in any project if this session is not of the open one. */
function EditedFiles({ session: { files, cwd, project } }: { session: Conversation }) {
  const all = project === (route.get().project ?? start.root) ? "" : "1";
  return (
    <details class="edited">
      <summary>Edited {count(files.length, "file")}</summary>
      <ul>
        {files.map((file) => (
          <li>
            <a class="path" href={href({ view: "sessions", file: abbreviateHome(file), all })}>
              {shortSessionPath(file, cwd)}
            </a>
          </li>
        ))}
      </ul>
    </details>
  );
}

function Transcript({ session, found }: { session: Conversation; found?: string }) {
  const { title, at, cwd, files } = session;
  const turns = session.turns.flatMap(splitBySpeaker);
  const from = Math.max(0, turns.findIndex(({ uuid }) => uuid === found) - CONTEXT_TURNS);
  const [earlier, setEarlier] = useRememberedCount("earlier turns", 0);
  const first = Math.max(0, from - earlier);
  const about = (
    <>
      <MessageText text={listDetails(session, { host: start.hostLabels[session.host] }).join(" · ")} /> ·{" "}
      <Age at={at} /> · {count(session.turns.length, "turn")}
      {cwd && ` · ${abbreviateHome(cwd)}`}
    </>
  );
  return (
    <>
      <Heading title={title || "Untitled session"} about={about} />
      <ContinueSession session={session} />
      {files.length > 0 && <EditedFiles session={session} />}
      {first > 0 && (
        <Button class="more" onClick={() => setEarlier(earlier + 5 * CONTEXT_TURNS)}>
          Show earlier ({first} left)
        </Button>
      )}
      <Paged items={turns.slice(from)} size={2 * CONTEXT_TURNS}>
        {(shown) => (
          <ol class="turns">
            {[...turns.slice(first, from), ...shown].map((turn, i, all) => (
              <TurnRow key={first + i} turn={turn} before={all[i - 1]} found={found} />
            ))}
          </ol>
        )}
      </Paged>
    </>
  );
}

export const SessionView = ({ id = "", turn }: Route) => (
  <div class="page">
    <Loaded answer={useQuery("session", id, { allProjects: true })}>
      {(session) => <Transcript key={`${session.sessionId} ${turn}`} session={session} found={turn} />}
    </Loaded>
  </div>
);
