import type { FunctionComponent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Empty } from "./components/messages.tsx";
import { Notice } from "./components/notice.tsx";
import { Sidebar } from "./components/sidebar.tsx";
import { baseName, currentProjectDir } from "./paths.ts";
import { type Route, route, type View } from "./route.ts";
import { ContextView } from "./views/context.tsx";
import { HistoryView } from "./views/history.tsx";
import { InstructionsView } from "./views/instructions.tsx";
import { NotesView } from "./views/notes.tsx";
import { ProjectsView } from "./views/projects.tsx";
import { ReviewView } from "./views/review.tsx";
import { SearchView } from "./views/search.tsx";
import { SessionView } from "./views/session.tsx";
import { SessionsView } from "./views/sessions.tsx";

const VIEWS: Record<View, FunctionComponent<Route>> = {
  projects: ProjectsView,
  context: ContextView,
  notes: NotesView,
  search: SearchView,
  instructions: InstructionsView,
  sessions: SessionsView,
  session: SessionView,
  review: ReviewView,
  history: HistoryView,
};

const NotFound = () => <Empty title="There is no such page">Choose one from the menu.</Empty>;

export function App() {
  const current = route.use();
  const CurrentView = Object.hasOwn(VIEWS, current.view) ? VIEWS[current.view] : NotFound;
  const main = useRef<HTMLElement>(null);
  const place = `${current.view} ${current.project}`;
  useEffect(() => {
    document.title = `${baseName(currentProjectDir())} · ${current.view} · carryover`;
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [place]);
  return (
    <>
      <Sidebar view={current.view} />
      <main key={place} ref={main} tabIndex={-1}>
        <CurrentView {...current} />
      </main>
      <Notice />
    </>
  );
}
