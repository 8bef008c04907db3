// The page keeps its state in the address, after the `#`, so that reloading and the back button work.
import type { ScopeOptions } from "../../index.ts";
import { changeHistoryStep } from "./scroll-restoration.ts";
import { createSharedState } from "./shared-state.ts";

export type View =
  "projects" | "context" | "notes" | "search" | "instructions" | "sessions" | "session" | "review" | "history";
type Name =
  | "project"
  | "touch"
  | "host"
  | "scope"
  | "agent"
  | "sort"
  | "name"
  | "tab"
  | "type"
  | "age"
  | "filter"
  | "q"
  | "in"
  | "all"
  | "id"
  | "turn"
  | "mark"
  | "near"
  | "file";
export type Route = { view: View } & Partial<Record<Name, string>>;

function read(): Route {
  const [, view, query] = /^#\/(\w+)\??(.*)/.exec(location.hash) ?? [];
  return { ...Object.fromEntries(new URLSearchParams(query)), view: (view ?? "context") as View };
}

export const route = createSharedState(read());
addEventListener("hashchange", () => {
  changeHistoryStep();
  route.set(read());
});

/** Builds an address in the current project, unless `to` names another project. */
export function href(to: Route): string {
  const { view, ...given } = { project: route.get().project, ...to };
  const query = String(new URLSearchParams(Object.entries(given).filter(([, value]) => value) as string[][]));
  return `#/${view}${query && `?${query}`}`;
}

export const hrefWith = (changes: Partial<Route>): string => href({ ...route.get(), ...changes });

/** Builds a note's address, and keeps the current filters of the list beside it. */
export const noteHref = (name: string): string =>
  route.get().view === "notes" ? hrefWith({ name, mark: "", tab: "" }) : href({ view: "notes", name });

/** The option that selects the notes that the Notes view is showing. */
export const shownScope = (): ScopeOptions => (route.get().scope === "global" ? { scope: "global" } : {});

export function navigate(address: string): void {
  location.hash = address;
}

/** Changes the address without adding a step to the browser's history, which suits changes made by typing. */
export function replaceRoute(changes: Partial<Route>): void {
  history.replaceState(history.state, "", hrefWith(changes));
  route.set(read());
}
