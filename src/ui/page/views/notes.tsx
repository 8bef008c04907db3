import { moveFocusWithArrows, Select } from "../components/controls.tsx";
import { Empty, Loaded } from "../components/messages.tsx";
import { NewNote } from "../components/new-note.tsx";
import { NoteFilters } from "../components/note-filters.tsx";
import { NoteList } from "../components/note-list.tsx";
import { NotePane } from "../components/note-pane.tsx";
import { type QueryState, useQuery } from "../library.ts";
import { folderRoute, shownFolder, useFolders } from "../note-folders.ts";
import { href, hrefWith, navigate, noteHref, type Route, shownScope } from "../route.ts";
import { useUnsavedEdit } from "../unsaved-edits.ts";

/** After a switch of folder, the last answer is about other notes. */
const current = <T,>(answer: QueryState<T>): QueryState<T> => (answer.pending ? { pending: true } : answer);

function NewNoteLink() {
  const [unsaved] = useUnsavedEdit("newNote", "");
  return <a href={hrefWith({ name: "", tab: "new" })}>New note{unsaved && " (unsaved)"}</a>;
}

/** A project may have many subagents, so they share one menu. */
function FolderTabs({ folders }: { folders: Record<string, string> }) {
  const { "": project, global, ...subagents } = folders;
  const shown = shownFolder();
  const address = (folder: string): string => href({ view: "notes", ...folderRoute(folder) });
  const tab = (folder: string, label?: string) => (
    <a href={address(folder)} aria-current={folder === shown && "page"}>
      {label}
    </a>
  );
  return (
    <nav class="tabs" aria-label="Whose notes">
      {tab("", project)}
      {tab("global", global)}
      {Object.keys(subagents).length > 0 && (
        <Select
          label="Subagent"
          value={shown in subagents ? shown : ""}
          options={{ "": "Subagent…", ...subagents }}
          onChange={(folder) => navigate(address(folder))}
        />
      )}
    </nav>
  );
}

export function NotesView(route: Route) {
  const notes = current(useQuery("notes", shownScope()));
  const usage = current(useQuery("usage", shownScope()));
  const folders = useFolders();
  const isWriting = route.tab === "new";
  return (
    <div class={`split ${route.name || isWriting ? "reading" : ""}`}>
      <section class="list" aria-label="List of notes" onKeyDown={moveFocusWithArrows}>
        <header>
          <h1 class="grow">Notes</h1>
          <a href={noteHref("MEMORY")}>Index</a>
          <NewNoteLink />
        </header>
        <FolderTabs folders={folders} />
        <NoteFilters {...route} />
        <Loaded answer={notes}>{(all) => <NoteList notes={all} usage={usage} route={route} />}</Loaded>
      </section>
      <div class="pane" key={`${shownFolder()} ${route.name}`}>
        {isWriting ? (
          <NewNote folders={folders} />
        ) : route.name ? (
          <NotePane name={route.name} tab={route.tab} usage={usage.value} />
        ) : (
          !!notes.value?.length && (
            <Empty title="Choose a note">
              <kbd>↑</kbd> and <kbd>↓</kbd> move through the list, and <kbd>Enter</kbd> opens one.
            </Empty>
          )
        )}
      </div>
    </div>
  );
}
