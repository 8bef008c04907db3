import type { RenderableProps } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isHostNoteName } from "../../../hosts/names.ts";
import type { Note, Usage } from "../../../index.ts";
import { withoutPrefix } from "../../../notes/global-prefix.ts";
import { isIndexName } from "../../../notes/index/file-names.ts";
import { describeCoverage, describeNoteUsage } from "../../../transcripts/describe-usage.ts";
import { type QueryState, useQuery } from "../library.ts";
import { describeFolder, shownFolder } from "../note-folders.ts";
import { hrefWith, replaceRoute, shownScope } from "../route.ts";
import { useUnsavedNote } from "../unsaved-edits.ts";
import { Changes } from "./changes.tsx";
import { Editor } from "./editor.tsx";
import { Markdown } from "./markdown.tsx";
import { Markable, Matches } from "./matches.tsx";
import { Age, Loaded } from "./messages.tsx";
import { NoteActions } from "./note-actions.tsx";

const TABS = { "": "Read", edit: "Edit", history: "History" };

/**
 * A link may give a loose name, or a global note's. Edits must use the note's own name and folder. An answer that comes
 * while the name `isFixed` is never followed, since it may be a namesake of a note that is about to be restored.
 */
function useOwnAddress(name: string, note: Note | undefined, isFixed: boolean): void {
  useLayoutEffect(() => {
    if (!note || isFixed || note.scope === "host") return;
    if (note.scope === "global" && !shownScope().scope)
      replaceRoute({ scope: "global", name: withoutPrefix(note.name) });
    else if (note.name !== name) replaceRoute({ name: note.name });
  }, [note]);
}

interface Props {
  name: string;
  tab?: string;
  usage?: Usage;
}

/** The heading and tabs that a note and the index share. `children` are shown in the Read tab. Actions apply to `file`. */
function Frame({ name, tab = "", file, children }: RenderableProps<Props & { file?: string }>) {
  const [unsaved] = useUnsavedNote(name);
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    // The focused element may be gone: a link in the previous note, the editor, or the list in a narrow window.
    const focused = document.activeElement;
    if (focused === document.body || !focused?.checkVisibility()) heading.current?.focus();
  }, [tab]);
  return (
    <article class="note">
      <a class="back" href={hrefWith({ name: "", tab: "" })}>
        ← All notes
      </a>
      {shownFolder() && <p class="whose meta">{describeFolder(shownFolder())}</p>}
      <h1 ref={heading} tabIndex={-1}>
        {name}
      </h1>
      {!isHostNoteName(name) && (
        <div class="toolbar">
          <nav class="tabs" aria-label="This note">
            {Object.entries(TABS).map(([to, label]) => (
              <a href={hrefWith({ tab: to })} aria-current={to === tab && "page"}>
                {label}
              </a>
            ))}
          </nav>
          {unsaved && tab === "edit" && <span class="tag warning">unsaved</span>}
          {file !== undefined && tab !== "edit" && <NoteActions name={name} file={file} />}
        </div>
      )}
      {unsaved && tab !== "edit" && (
        <p class="callout warning">
          <strong>You have an unsaved edit, which is not shown here.</strong>{" "}
          <a href={hrefWith({ tab: "edit" })}>Continue editing</a>
        </p>
      )}
      {tab === "edit" ? <Editor name={name} /> : tab === "history" ? <Changes name={name} /> : children}
    </article>
  );
}

const IndexFile = (props: Props) => (
  <Frame {...props}>
    <Loaded answer={useQuery("openText", props.name, shownScope())}>
      {({ text }) => (
        <Matches>
          <Markdown text={text} from={props.name} />
        </Matches>
      )}
    </Loaded>
  </Frame>
);

/** Returns the file that the note's actions apply to. It is empty until that is known, and undefined if there is none. */
function findFile(name: string, { value, error }: QueryState<Note>): string | undefined {
  // A note that cannot be read can still be forgotten.
  if (error) return error.code === "not-found" ? undefined : name;
  return value?.name === name ? value.path : "";
}

function NoteFile({ name, tab, usage }: Props) {
  const answer = useQuery("note", name, shownScope());
  const [unsaved] = useUnsavedNote(name);
  useOwnAddress(name, answer.value, !!(tab || unsaved));
  return (
    <Frame name={name} tab={tab} file={findFile(name, answer)}>
      <Loaded answer={answer}>
        {(note) => (
          <>
            <Matches>
              <p class="lead">
                <Markable text={note.description} />
              </p>
            </Matches>
            <p class="meta" title={note.path}>
              <span class="tag">{note.type ?? "no type"}</span> Changed <Age at={note.modified} />.{" "}
              {!!usage?.sessions && note.scope !== "host" && (
                <span title={describeCoverage(usage)}>{describeNoteUsage(usage.notes[note.path])}</span>
              )}
            </p>
            <Matches>
              <Markdown text={note.body} from={note.name} />
            </Matches>
          </>
        )}
      </Loaded>
    </Frame>
  );
}

/** Shows a note, the index or an index page. */
export const NotePane = (props: Props) =>
  isIndexName(props.name) ? <IndexFile {...props} /> : <NoteFile {...props} />;
