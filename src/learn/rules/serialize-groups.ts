// Turns groups of statements into JSON and back, for the cache. They contain sets, which JSON lacks.
import type { Group } from "./groups.ts";

export const serializeGroups = (groups: Group[]): string =>
  JSON.stringify(groups, (_, value) => (value instanceof Set ? { set: [...value] } : value));

export const parseGroups = (json: string): Group[] =>
  JSON.parse(json, (_, value) => (value?.set ? new Set(value.set) : value));
