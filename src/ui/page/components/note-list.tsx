import { useMemo } from "preact/hooks";
import type { Note, Usage } from "../../../index.ts";
import { count } from "../../../system/format.ts";
import { describeCoverage } from "../../../transcripts/describe-usage.ts";
import type { QueryState } from "../library.ts";
import { hrefWith, noteHref, type Route } from "../route.ts";
import { useUnsavedNames } from "../unsaved-edits.ts";
import { Paged, reveal } from "./controls.tsx";
import { Age, Empty } from "./messages.tsx";
import { filterNotes, sortNotes } from "./note-filters.tsx";

interface Props {
  notes: Note[];
  usage: QueryState<Usage>;
  route: Route;
}

interface RowProps {
  note: Note;
  use?: Usage["notes"][string];
  isOpen: boolean;
  /** The Tab key stops at only one row. The arrow keys move to the others. */
  isStop: boolean;
  isUnsaved: boolean;
}

function NoteRow({ note, use, isOpen, isStop, isUnsaved }: RowProps) {
  return (
    <a
      class="row"
      href={noteHref(note.name)}
      tabIndex={isStop ? 0 : -1}
      aria-current={isOpen}
      ref={isOpen ? reveal : undefined}
    >
      <strong>{note.name}</strong>
      <span class="summary">{note.description}</span>
      <span class="meta">
        {isUnsaved && <span class="tag warning">unsaved</span>} {note.type && `${note.type} · `}
        <Age at={note.modified} />
        {use?.lastUsed && (
          <>
            {` · used ${count(use.recalled + use.opened, "time")}, last `}
            <Age at={use.lastUsed} />
          </>
        )}
      </span>
    </a>
  );
}

/** An unsaved edit must stay within reach if its note is gone from the disk, or is the index. */
function UnlistedEdits({ notes }: { notes: Note[] }) {
  const names = useUnsavedNames().filter((name) => !notes.some((note) => note.name === name));
  return (
    <>
      {names.map((name) => (
        <p class="callout warning">
          Unsaved edit: <a href={hrefWith({ name, tab: "edit" })}>{name}</a>
        </p>
      ))}
    </>
  );
}

function Rows({ notes, usage, route }: Props) {
  const { type, age, filter, sort } = route;
  const found = useMemo(
    () => sortNotes(filterNotes(notes, route), sort, usage.value),
    [notes, usage.value, type, age, filter, sort],
  );
  const unsaved = useUnsavedNames();
  if (notes.length === 0) {
    return (
      <Empty title="No notes yet">Your agent saves them as it works. To write one yourself, choose New note.</Empty>
    );
  }
  if (found.length === 0) return <Empty title="No note matches">Change the filters, or use Search.</Empty>;
  const isUnsorted = !!sort && usage.pending;
  const openAt = found.findIndex(({ name }) => name === route.name);
  return (
    <div class="scroll" aria-busy={isUnsorted} key={[type, age, filter, sort, isUnsorted].join()}>
      <p class="tally meta" role="status">
        {found.length < notes.length && `${found.length} of `}
        {count(notes.length, "note")}
      </p>
      <Paged items={found} size={60} include={openAt}>
        {(shown) =>
          shown.map((note) => (
            <NoteRow
              key={note.name}
              note={note}
              use={usage.value?.notes[note.path]}
              isOpen={note === found[openAt]}
              isStop={note === (found[openAt] ?? shown[0])}
              isUnsaved={unsaved.includes(note.name)}
            />
          ))
        }
      </Paged>
    </div>
  );
}

function describeCounting({ value, error }: QueryState<Usage>): string {
  if (error) return `The use of notes was not counted. ${error.message}`;
  return value ? describeCoverage(value) : "Counting how often each note was used…";
}

export const NoteList = (props: Props) => (
  <>
    <UnlistedEdits notes={props.notes} />
    <Rows {...props} />
    {props.notes.length > 0 && (
      <p class="coverage meta" title={props.usage.problems?.join("\n")}>
        {describeCounting(props.usage) || "There is no session yet to count the use of notes in."}
      </p>
    )}
  </>
);
