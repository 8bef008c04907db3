import type { Note, Usage } from "../../../index.ts";
import { DAY } from "../../../system/format.ts";
import { type Route, replaceRoute } from "../route.ts";
import { Select } from "./controls.tsx";

const TYPES = {
  "": "Any type",
  user: "User",
  feedback: "Feedback",
  project: "Project",
  reference: "Reference",
  none: "No type",
};
/** A negative number of days means "newer than", and a positive one means "older than". */
const AGES = {
  "": "Any age",
  "-7": "This past week",
  "-30": "This past month",
  "+30": "Over a month old",
  "+180": "Over 6 months old",
};
const ORDERS = { "": "Last changed first", used: "Last used first", unused: "Longest unused first" };

export function filterNotes(notes: Note[], { type, age, filter = "" }: Route): Note[] {
  const cutoff = new Date(Date.now() - Math.abs(Number(age) || 0) * DAY).toISOString();
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  return notes.filter(
    (note) =>
      (!type || (note.type ?? "none") === type) &&
      (!age || note.modified < cutoff === Number(age) > 0) &&
      words.every((word) => `${note.name} ${note.title ?? ""} ${note.description}`.toLowerCase().includes(word)),
  );
}

/** Notes arrive newest first, and equal ones keep that order. A note that was never used is the least recently used. */
export function sortNotes(notes: Note[], sort: string | undefined, usage: Usage | undefined): Note[] {
  if (!sort || !usage) return notes;
  const lastUsed = ({ path }: Note): number => Date.parse(usage.notes[path]?.lastUsed ?? "") || 0;
  return notes.toSorted((a, b) => (sort === "unused" ? 1 : -1) * (lastUsed(a) - lastUsed(b)));
}

export const NoteFilters = ({ filter = "", type, age, sort }: Route) => (
  <div class="filters">
    <input
      type="search"
      aria-label="Filter notes"
      placeholder="Filter by name or description"
      value={filter}
      onInput={(event) => replaceRoute({ filter: event.currentTarget.value })}
    />
    <Select label="Type" value={type} options={TYPES} onChange={(type) => replaceRoute({ type })} />
    <Select label="Age" value={age} options={AGES} onChange={(age) => replaceRoute({ age })} />
    <Select label="Sort by" value={sort} options={ORDERS} onChange={(sort) => replaceRoute({ sort })} />
  </div>
);
