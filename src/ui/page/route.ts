// All that the page shows is in its address, after the `#`, so that a reload or the back button finds it again.
import { createSharedState } from "./shared-state.ts";

export type View = "projects" | "context" | "notes" | "search" | "session" | "review" | "history";
type Name = "project" | "touch" | "name" | "tab" | "type" | "age" | "filter" | "q" | "in" | "all" | "id" | "turn";
export type Route = { view: View } & Partial<Record<Name, string>>;

function read(): Route {
  const [, view, query] = /^#\/(\w+)\??(.*)/.exec(location.hash) ?? [];
  return { ...Object.fromEntries(new URLSearchParams(query)), view: (view ?? "context") as View };
}

export const route = createSharedState(read());
addEventListener("hashchange", () => route.set(read()));

/** An address in the project that is open, unless `to` names another. */
export function href(to: Route): string {
  const { view, ...given } = { project: route.get().project, ...to };
  const query = String(new URLSearchParams(Object.entries(given).filter(([, value]) => value) as string[][]));
  return `#/${view}${query && `?${query}`}`;
}

/** The present address with some of it changed. */
export const hrefWith = (changes: Partial<Route>): string => href({ ...route.get(), ...changes });

/** A note, with the list beside it filtered as it is now. */
export const noteHref = (name: string): string =>
  route.get().view === "notes" ? hrefWith({ name, tab: "" }) : href({ view: "notes", name });

export function navigate(address: string): void {
  location.hash = address;
}

/** Changes the address without a step for the back button, as typing does. */
export function replaceRoute(changes: Partial<Route>): void {
  history.replaceState(null, "", hrefWith(changes));
  route.set(read());
}
