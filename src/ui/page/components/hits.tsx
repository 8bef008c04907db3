import type { AnyHit, InstructionHit, NoteHit, ProjectSummary, Session, SessionHit } from "../../../index.ts";
import { withoutPrefix } from "../../../notes/global-prefix.ts";
import { speakerName } from "../../../transcripts/work-log/wording.ts";
import { baseName, projectParam, shortPaths, start } from "../paths.ts";
import { href } from "../route.ts";
import { MarkedText } from "./matches.tsx";
import { Age } from "./messages.tsx";

/** This is set only when all projects were searched. */
type Projects = ProjectSummary[] | undefined;

/** The query whose words are marked where a hit opens. A space at its end says that the last word is finished. */
function wordsToMark(query: string, { corrections = [], completed }: AnyHit): string {
  return [...corrections.map(({ used }) => used), query].join(" ") + (completed ? "" : " ");
}

const Excerpt = ({ hit }: { hit: NoteHit | InstructionHit }) => (
  <span class="excerpt">
    <MarkedText text={hit.excerpt} matches={hit.matches} />
  </span>
);

function NoteRow({ hit, mark, projects }: { hit: NoteHit; mark: string; projects: Projects }) {
  const owner = projects?.find(({ memoryDir }) => hit.path.slice(0, -`/${hit.name}.md`.length) === memoryDir);
  const root = owner?.exists ? owner.root : null;
  const isGlobal = hit.scope === "global";
  const address = isGlobal
    ? href({ view: "notes", mark, scope: "global", name: withoutPrefix(hit.name) })
    : href({ view: "notes", mark, name: hit.name, ...(root && { project: projectParam(root) }) });
  return (
    <li>
      <a class="row" href={!projects || root || isGlobal ? address : undefined}>
        <span class="title">
          <strong>{hit.name}</strong>
          <span class="meta">
            {isGlobal ? "global · " : owner && `${root ? baseName(root) : "a project that is gone"} · `}
            {hit.type} note · <Age at={hit.modified} />
          </span>
        </span>
        <Excerpt hit={hit} />
      </a>
    </li>
  );
}

const InstructionRow = ({ hit, mark }: { hit: InstructionHit; mark: string }) => (
  <li>
    <a class="row" href={href({ view: "instructions", file: hit.path, mark, near: hit.excerpt })}>
      <span class="title">
        <strong>
          {shortPaths(hit.path)}:{hit.line}
        </strong>
        <span class="meta">{hit.scope} instructions</span>
      </span>
      <Excerpt hit={hit} />
    </a>
  </li>
);

function SessionRow({
  session,
  mark,
  showProject,
}: {
  session: Session | SessionHit;
  mark?: string;
  showProject: boolean;
}) {
  const [best, ...others] = "passages" in session ? session.passages : [];
  const address = (turn?: string): string => href({ view: "session", id: session.sessionId, turn, mark });
  const quote = ({ role, text, matches }: SessionHit["passages"][number]) => (
    <span class="excerpt">
      <span class="speaker">{speakerName({ role })}</span> <MarkedText text={text} matches={matches} />
    </span>
  );
  return (
    <li>
      <a class="row" href={address(best?.uuid)}>
        <span class="title">
          <strong>{session.title || "Untitled session"}</strong>
          <span class="meta">
            {showProject && session.project && `${baseName(session.project)} · `}
            {start.hostLabels[session.host]} session · <Age at={session.lastActive} />
          </span>
        </span>
        {best && quote(best)}
      </a>
      {others.map((passage) => (
        <a class="row further" href={address(passage.uuid)}>
          {quote(passage)}
        </a>
      ))}
    </li>
  );
}

interface Props {
  hits: (AnyHit | Session)[];
  query?: string;
  projects?: Projects;
}

export const Hits = ({ hits, query = "", projects }: Props) => (
  <ol class="panel hits">
    {hits.map((hit) => {
      const mark = "kind" in hit ? wordsToMark(query, hit) : "";
      if ("sessionId" in hit) return <SessionRow session={hit} mark={mark} showProject={!!projects} />;
      if (hit.kind === "instruction") return <InstructionRow hit={hit} mark={mark} />;
      return <NoteRow hit={hit} mark={mark} projects={projects} />;
    })}
  </ol>
);
