import { moveFocusWithArrows } from "../components/controls.tsx";
import { Empty, Loaded } from "../components/messages.tsx";
import { NoteFilters, NoteList } from "../components/note-list.tsx";
import { NotePane } from "../components/note-pane.tsx";
import { useQuery } from "../library.ts";
import { noteHref, type Route } from "../route.ts";

export function NotesView(route: Route) {
  const notes = useQuery("notes");
  return (
    <div class={`split ${route.name ? "reading" : ""}`}>
      <section class="list" aria-label="List of notes" onKeyDown={moveFocusWithArrows}>
        <header>
          <h1 class="grow">Notes</h1>
          <a href={noteHref("MEMORY")}>Index</a>
        </header>
        <NoteFilters {...route} />
        <Loaded answer={notes}>{(all) => <NoteList notes={all} route={route} />}</Loaded>
      </section>
      <div class="pane" key={route.name}>
        {route.name ? (
          <NotePane name={route.name} tab={route.tab} />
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
