// Collects what has been read of many transcripts, and writes it in large steps: to the archive first, then to the cache.
import type { Turn } from "../hosts/transcript.ts";
import { clip } from "../system/words.ts";
import {
  appendToCopy,
  type Copy,
  copyName,
  copyPath,
  type Header,
  stampOf,
  writeCopy,
} from "../transcripts/archive-files.ts";
import { withArchiveLock } from "../transcripts/archive-lock.ts";
import { RECORDS } from "../transcripts/records.ts";
import { ARCHIVE } from "../transcripts/retention.ts";
import type { SessionIndex } from "../transcripts/session-cache.ts";
import { readData } from "../workspace/data.ts";
import { orReport, type Pass } from "./pass.ts";
import { type Source, type SourceDetails, UNREAD } from "./source.ts";

/** About how much text goes into one transaction. */
const CHARS_A_WRITE = 3_000_000;
/** Indexing takes longer than reading, so work against a deadline is written in small steps. */
const CHARS_IN_HASTE = 100_000;

/** A whole file, or what to append to one. */
type CopyWrite = Copy | { update: Partial<Header>; turns: Turn[] };

/** One source while it is being read, with what has not been written yet. */
export interface Reading {
  /** As the cache had it when this process last looked or wrote. */
  source: Source;
  /** Of its file in the archive, at that time. */
  stamp: string;
  /** What the cache holds of it is replaced. */
  restart?: boolean;
  turns: Turn[];
  fields: Partial<Source>;
  details: Partial<SourceDetails>;
  write?: CopyWrite;
  /** Another process wrote it first, so this one's work is dropped. */
  isOvertaken?: true;
}

function extend(index: SessionIndex, known: Source, held: SourceDetails, reading: Reading): Source {
  const { restart, turns, fields } = reading;
  const source = { ...known, ...(restart && { ...UNREAD, id: undefined }), ...fields, revision: Math.random() };
  for (const { at } of turns) {
    const time = Date.parse(at) || source.modifiedMs;
    source.first = Math.min(source.first || time, time);
    source.last = Math.max(source.last, time);
  }
  const said = turns.find(({ role }) => role === "user")?.text.slice(0, 400);
  const opening = (restart ? undefined : held.opening) ?? (said && clip(said, 100));
  const details = { ...held, ...reading.details, opening };
  // A title alone is no session, so titles are indexed only once there is a turn.
  const indexed = restart || known.passages === 0 ? [] : (held.titles ?? []);
  const titles = source.passages + turns.length > 0 ? (details.titles ?? []) : [];
  const headings = titles.filter((text) => !indexed.includes(text)).map((text) => ({ role: "heading" as const, text }));
  return index.save(source, details, [...turns, ...headings]);
}

export class IngestWriter {
  /** False once another process has got to a source first. */
  isAlone = true;
  private readonly pass: Pass;
  private readonly waiting = new Set<Reading>();
  private chars = 0;

  constructor(pass: Pass) {
    this.pass = pass;
  }

  get isFull(): boolean {
    return this.chars > (this.pass.deadline ? CHARS_IN_HASTE : CHARS_A_WRITE);
  }

  add(reading: Reading, turns: Turn[]): void {
    this.waiting.add(reading);
    for (const turn of turns) {
      reading.turns.push(turn);
      this.chars += turn.text.length + (turn.actions?.join().length ?? 0) + 200;
    }
  }

  private isCurrent(reading: Reading, known: Source | undefined, isCopyCurrent = true): known is Source {
    if (known && known.revision === reading.source.revision && isCopyCurrent && !reading.isOvertaken) return true;
    [reading.isOvertaken, this.isAlone] = [true, false];
    return false;
  }

  private async writeCopies(readings: Reading[]): Promise<void> {
    const { pass } = this;
    const { index, workspace } = pass;
    // `archive clear` or `purge` may have run since the pass began.
    const [{ on }, { purged }] = [readData(workspace, ARCHIVE), readData(workspace, RECORDS)];
    for (const reading of readings) {
      const { source, write } = reading;
      const name = copyName(source);
      const file = copyPath(workspace, name);
      if (!write || !on || purged.includes(source.session)) continue;
      if (!this.isCurrent(reading, index.find(source.key), stampOf(file) === reading.stamp)) continue;
      await orReport(pass, () => {
        if ("header" in write) writeCopy(workspace, name, write);
        else appendToCopy(file, write.update, write.turns);
        Object.assign(reading, { stamp: stampOf(file), write: undefined });
        Object.assign(reading.fields, { copy: name, stamp: reading.stamp });
      });
    }
  }

  private writeCache(readings: Reading[]): void {
    const { index, unarchived } = this.pass;
    index.write(() => {
      const valid = readings.flatMap((reading) => {
        const known = index.find(reading.source.key);
        return this.isCurrent(reading, known) ? [{ reading, known, held: index.details(known) }] : [];
      });
      index.remove(valid.flatMap(({ reading, known }) => (reading.restart ? [known] : [])));
      for (const { reading, known, held } of valid) {
        if (reading.write) unarchived.add(known.key);
        if (unarchived.has(known.key)) reading.fields.copied = false;
        reading.source = extend(index, known, held, reading);
      }
    });
    for (const reading of readings) Object.assign(reading, { restart: false, turns: [], write: undefined });
  }

  async flush(): Promise<void> {
    const readings = [...this.waiting];
    this.waiting.clear();
    this.chars = 0;
    if (readings.length === 0) return;
    // The lock covers both writes, so that one process never wins the archive and another the cache.
    const isWritten =
      readings.some(({ write }) => write) &&
      (await orReport(this.pass, () =>
        withArchiveLock(this.pass, async () => {
          await this.writeCopies(readings);
          this.writeCache(readings);
          return true;
        }),
      ));
    if (!isWritten) this.writeCache(readings);
    // The driver frees its memory, and a server answers its other callers, only between turns of the event loop.
    await new Promise((resolve) => setImmediate(resolve));
  }
}
