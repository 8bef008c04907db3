import { abbreviateHome, baseName, currentProjectDir } from "../paths.ts";
import { href, type View } from "../route.ts";

/** Each view's name, and its icon as a path in a 16 by 16 box. */
const LINKS = {
  projects: ["Projects", "M2 4.5a1 1 0 0 1 1-1h3l1.5 1.5H13a1 1 0 0 1 1 1v5.5a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1z"],
  context: ["Context", "M8 2.5 2 5.5l6 3 6-3zM2 8.2l6 3 6-3M2 10.9l6 3 6-3"],
  notes: ["Notes", "M4 2h5.5L12.5 5v9H4zM6.2 8h4M6.2 10.8h4"],
  sessions: ["Sessions", "M2.5 3h11v7.5H7l-3 2.7v-2.7H2.5zM5.2 5.7h5.6M5.2 7.9h3.6"],
  search: ["Search", "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.3 10.3 14 14"],
  review: ["Review", "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM5.5 8.2l1.8 1.8 3.2-3.6"],
  history: ["History", "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 4.8V8l2.2 1.5"],
} as const;

/** A view that has no link is shown as part of another. */
const PARENTS: Partial<Record<View, View>> = { session: "sessions", instructions: "search" };

export function Sidebar({ view }: { view: View }) {
  const current = PARENTS[view] ?? view;
  const link = (to: keyof typeof LINKS) => (
    <a
      href={href({ view: to })}
      aria-current={to === current && "page"}
      aria-keyshortcuts={to === "search" ? "/" : undefined}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={LINKS[to][1]} />
      </svg>
      {LINKS[to][0]}
    </a>
  );
  return (
    <header class="sidebar">
      <div class="brand">
        <img src={`/icon.svg${location.search}`} alt="" />
        carryover
      </div>
      <nav aria-label="Views">
        {link("projects")}
        <div class="open-project" title={currentProjectDir()}>
          <strong>{baseName(currentProjectDir())}</strong>
          <span>{abbreviateHome(currentProjectDir())}</span>
        </div>
        {(["context", "notes", "sessions", "search", "review", "history"] as const).map(link)}
      </nav>
    </header>
  );
}
