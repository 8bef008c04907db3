// Reads what is new in transcripts, or a copy in the archive, into the cache.
import { type Batch, HOSTS, type Transcript, type Turn } from "../hosts/index.ts";
import { clip } from "../system/words.ts";
import { readCopy } from "./archive-files.ts";
import { isLate, orReport, type Pass } from "./pass.ts";
import { type SessionIndex, type Source, UNREAD } from "./source.ts";
import { CHARS_A_WRITE, type Heading, textOf } from "./text-index.ts";

/** Indexing takes longer than reading, so work against a deadline is written in small steps. */
const CHARS_IN_HASTE = 100_000;
const ARCHIVED = "archived";

interface Update extends Pick<Batch, "turns" | "restart" | "cursor"> {
  /** The cursor that reading started from. */
  from: string | undefined;
  title?: string;
  source: Partial<Source>;
}

function extend(
  index: SessionIndex,
  known: Source,
  update: Update,
  isRemoved: boolean,
  details = index.details(known),
) {
  const source = { ...known, ...(isRemoved && { ...UNREAD, id: undefined }), ...update.source };
  for (const { at } of update.turns) {
    const time = Date.parse(at) || source.modifiedMs;
    source.first = Math.min(source.first || time, time);
    source.last = Math.max(source.last, time);
  }
  const said = update.turns.find(({ role }) => role === "user")?.text.slice(0, 400);
  const opening = (isRemoved ? undefined : details.opening) ?? (said && clip(said, 100));
  const title = update.title ?? details.title;
  const indexed = isRemoved ? undefined : details.heading;
  const heading = source.passages + update.turns.length > 0 ? title : undefined;
  const headings: Heading[] = heading && heading !== indexed ? [{ role: "heading", text: heading }] : [];
  index.save(source, { ...details, title, heading, opening, cursor: update.cursor }, [...update.turns, ...headings]);
}

/** Returns false if another process got to one of the sources first, whose update is then dropped. */
function write(index: SessionIndex, updates: Map<string, Update>): boolean {
  return index.write(() => {
    const valid = [...updates].flatMap(([key, update]) => {
      const known = index.find(key);
      const details = known && index.details(known);
      return known && details?.cursor === update.from ? [{ known, details, update }] : [];
    });
    index.remove(valid.flatMap(({ known, update }) => (update.restart ? [known] : [])));
    for (const { known, details, update } of valid) extend(index, known, update, Boolean(update.restart), details);
    return valid.length === updates.size;
  });
}

/** Returns false if it has to be run again, because another process was reading the same transcripts. */
export async function ingest(pass: Pass, sources: Source[]): Promise<boolean> {
  const { index, live, onProgress } = pass;
  const updates = new Map<string, Update>();
  const progress = { done: 0, total: sources.reduce((total, { key }) => total + (live.get(key)?.bytes ?? 0), 0) };
  let chars = 0;
  let isAlone = true;

  function flush(): void {
    if (updates.size > 0 && !write(index, updates)) isAlone = false;
    updates.clear();
    chars = 0;
  }

  function take(key: string, update: Update): void {
    const earlier = updates.get(key);
    updates.set(
      key,
      earlier ? { ...earlier, ...update, from: earlier.from, turns: earlier.turns.concat(update.turns) } : update,
    );
    for (const turn of update.turns) chars += textOf(turn).length + 200;
    onProgress?.(progress);
  }

  async function flushIfFull(): Promise<void> {
    if (chars <= (pass.deadline ? CHARS_IN_HASTE : CHARS_A_WRITE)) return;
    flush();
    // The driver frees its memory, and a server answers its other callers, only between turns of the event loop.
    await new Promise((resolve) => setImmediate(resolve));
  }

  async function readLive({ key }: Source, transcript: Transcript, start: string | undefined): Promise<void> {
    let from = start;
    const { version, modifiedMs } = transcript;
    for await (const { head, ...batch } of HOSTS[transcript.host].read(transcript, from)) {
      if (from !== start && isLate(pass)) return;
      await flushIfFull();
      take(key, {
        ...batch,
        from,
        title: head.title,
        source: { version: "", modifiedMs, copied: false, outlived: undefined, origins: head.origins },
      });
      from = batch.cursor;
    }
    Object.assign(updates.get(key)?.source ?? {}, { version });
  }

  function readArchived({ key, copy = "" }: Source, from: string | undefined): void {
    const [, ...turns] = readCopy(pass.workspace, copy) as Iterable<Turn>;
    const restart = from === undefined ? undefined : true;
    take(key, { turns, from, restart, cursor: ARCHIVED, source: { version: ARCHIVED, copied: true } });
  }

  for (const [i, { key }] of sources.entries()) {
    if (i > 0 && isLate(pass)) break;
    const transcript = live.get(key);
    const source = index.find(key);
    if (source && source.version !== (transcript?.version ?? ARCHIVED)) {
      const { cursor } = index.details(source);
      await orReport(pass, () => (transcript ? readLive(source, transcript, cursor) : readArchived(source, cursor)));
    }
    progress.done += transcript?.bytes ?? 0;
    await flushIfFull();
  }
  flush();
  onProgress?.(progress);
  return isAlone;
}
