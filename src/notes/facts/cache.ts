// Caches facts: the results of pure functions of a note, such as the paths that it names. A fact is found by a hash of
// everything that it was computed from, so it cannot be out of date. What depends on the disk, git or the clock is
// computed on every call.
import { fingerprint } from "../../changes/fingerprint.ts";
import { type FactSource, openFactFiles } from "./files.ts";

/** One kind of fact, for each subject in order. A null input means that the fact has not been computed. */
interface Column {
  inputs: (string | null)[];
  values: unknown[];
}

/** With fewer notes or sessions than this, computing everything is as quick as reading the cache. */
export const MIN_TO_CACHE = 50;

const places = new WeakMap<object, { cache: FactCache; at: number }>();

/** The facts about the notes of one folder, or about the sessions of one project. Each kind has its own file. */
export class FactCache {
  keys: string[] = [];
  private readonly files: ReturnType<typeof openFactFiles>;
  private readonly columns = new Map<string, Column>();
  private readonly changed = new Set<string>();
  private readonly excluded = new Set<number>();

  constructor(dataDir: string, source: FactSource, name: string) {
    this.files = openFactFiles(dataDir, source, name);
  }

  /** Makes `subject` stand for the key at this position. A copy of the object has no cached facts. */
  attach<T extends object>(subject: T, at: number): T {
    places.set(subject, { cache: this, at });
    return subject;
  }

  /** Writes nothing about the subject at this position, not even its key. */
  exclude(at: number): void {
    this.excluded.add(at);
  }

  isExcluded(at: number): boolean {
    return this.excluded.has(at);
  }

  private load(name: string): Column {
    const stored = this.files.read<Column & { keys: string }>(name);
    if (stored?.keys === this.keys.join()) return stored;
    const positions = new Map(stored?.keys.split(",").map((key, at) => [key, at]));
    const from = this.keys.map((key) => positions.get(key) ?? -1);
    // Saving drops the facts about a text that no longer exists.
    if (from.filter((at) => at >= 0).length < positions.size) this.changed.add(name);
    return { inputs: from.map((at) => stored?.inputs[at] ?? null), values: from.map((at) => stored?.values[at]) };
  }

  private column(name: string): Column {
    if (!this.columns.has(name)) this.columns.set(name, this.load(name));
    return this.columns.get(name) as Column;
  }

  get<T>(at: number, name: string, compute: () => T, input = ""): T {
    const { inputs, values } = this.column(name);
    const hash = input && fingerprint(input);
    if (inputs[at] !== hash) {
      values[at] = compute();
      inputs[at] = hash;
      if (!this.excluded.has(at)) this.changed.add(name);
    }
    return (values[at] ?? undefined) as T;
  }

  has(at: number, name: string): boolean {
    return this.column(name).inputs[at] === "";
  }

  save(): void {
    const kept = <T>(list: T[]): T[] => list.filter((_, at) => !this.excluded.has(at));
    for (const name of this.changed) {
      const { inputs, values } = this.column(name);
      this.files.write(name, { keys: kept(this.keys).join(), inputs: kept(inputs), values: kept(values) });
    }
    this.changed.clear();
  }
}

/**
 * Returns `compute()`, from the cache if `subject` has one. The result must survive JSON and not be null, and callers must
 * not change it. `input` must spell out all that it depends on besides the subject.
 */
export function cachedFact<T>(subject: object, name: string, compute: () => T, input?: string): T {
  const place = places.get(subject);
  return place ? place.cache.get(place.at, name, compute, input) : compute();
}

/** Returns a text that changes whenever one of these notes does, or their order. */
export const identifyNotes = (notes: { path: string; text: string }[]): string =>
  notes
    .map((note) => {
      const place = places.get(note);
      return place ? place.cache.keys[place.at] : fingerprint(`${note.path}\0${note.text}`);
    })
    .join();

/** Like `cachedFact`, for a fact about several notes together. It is stored with the first that has a cache. */
export function cachedFactOfAll<T>(notes: { path: string; text: string }[], name: string, compute: () => T): T {
  const holder = notes.find((note) => {
    const place = places.get(note);
    return place && !place.cache.isExcluded(place.at);
  });
  return holder ? cachedFact(holder, name, compute, identifyNotes(notes)) : compute();
}
