// Reads each transcript once, for both the archive and the cache. The cache holds a source's archived turns, and after
// them any that only the transcript has. Its cursor is trusted only while the archive's file is as the cache last saw it;
// otherwise the transcript is read from its start and merged with what is archived.
import { type Batch, HOSTS, type Transcript, type Turn } from "../hosts/index.ts";
import { SECRET_RULES_VERSION } from "../secrets/version.ts";
import { count } from "../system/words.ts";
import { type Copy, copyName, copyPath, type Header, hasOldMasks, stampOf } from "../transcripts/archive-files.ts";
import { maskAgain, readMaskedCopy } from "../transcripts/archive-masking.ts";
import { type CleanupRules, loadCleanupRules } from "../transcripts/cleanup-period.ts";
import { differsInMasks, TurnMerger } from "../transcripts/merge-turns.ts";
import { IngestWriter, type Reading } from "./ingest-writer.ts";
import { isLate, orReport, type Pass } from "./pass.ts";
import { type Source, type SourceDetails, withTitles } from "./source.ts";

/** The `version` of a source that was read from its copy alone. */
const ARCHIVED = "archived";
/** About how much text is indexed in a millisecond. */
const INDEXED_CHARS_A_MS = 4000;

class Ingest {
  readonly writer: IngestWriter;
  private readonly pass: Pass;
  private readonly cleanupRules: CleanupRules;
  private readonly onBatch: () => void;

  constructor(pass: Pass, cleanupRules: CleanupRules, onBatch: () => void) {
    this.pass = pass;
    this.onBatch = onBatch;
    this.writer = new IngestWriter(pass);
    this.cleanupRules = cleanupRules;
  }

  /** Prepares the cache to hold exactly these turns and titles. Returns the turns that it must still be given. */
  private replaceWith(reading: Reading, turns: Turn[], titles: string[]): Turn[] {
    const { index } = this.pass;
    const held = index.passages(reading.source);
    const keepsAll =
      (index.details(reading.source)?.titles ?? []).every((title) => titles.includes(title)) &&
      JSON.stringify(held) === JSON.stringify(turns.slice(0, held.length));
    Object.assign(reading, { turns: [], restart: !keepsAll });
    reading.details.titles = titles;
    return keepsAll ? turns.slice(held.length) : turns;
  }

  /** Returns false if it stopped early. */
  private async indexCopy(reading: Reading, name: string, { header, turns }: Copy): Promise<boolean> {
    const { modifiedMs, titles } = header;
    const fields = { version: "", stamp: undefined, copy: name, modifiedMs, hasOldMasks: hasOldMasks(header) };
    Object.assign(reading.fields, fields);
    Object.assign(reading.details, { cursor: undefined, position: undefined });
    for (const turn of this.replaceWith(reading, turns, titles)) {
      this.writer.add(reading, [turn]);
      if (!this.writer.isFull) continue;
      await this.writer.flush();
      if (reading.isOvertaken || isLate(this.pass)) return false;
    }
    Object.assign(reading.fields, { version: ARCHIVED, stamp: reading.stamp, copied: true });
    this.writer.add(reading, []);
    return true;
  }

  private headerOf(
    { source }: Reading,
    held: SourceDetails,
    { modifiedMs, path }: Transcript,
    { head }: Batch,
  ): Header {
    const { key, host, session, scope: project } = source;
    const { top, configDir } = held;
    const { days } = this.cleanupRules(host, held, project);
    const origin = { path, top, configDir, cwd: head.cwd ?? held.cwd, at: head.at, subagent: head.subagent };
    const [titles, cleanupDays] = [head.title ? [head.title] : [], Number.isFinite(days) ? days : null];
    return { masked: SECRET_RULES_VERSION, key, host, session, project, modifiedMs, ...origin, titles, cleanupDays };
  }

  /** Adds a batch that is known to hold only new turns. */
  private append(reading: Reading, batch: Batch, known: string[], header: Header | undefined): void {
    const { title } = batch.head;
    const titles = title && title !== known.at(-1) ? [title] : [];
    reading.details.titles = withTitles(known, titles);
    this.writer.add(reading, batch.turns);
    if (!header) return;
    const { modifiedMs, cleanupDays } = header;
    if (!reading.stamp) {
      if (reading.turns.length === 0) return;
      reading.write = { header: { ...header, titles: reading.details.titles }, turns: reading.turns, damaged: [] };
      return;
    }
    if (reading.turns.length + titles.length === 0 && modifiedMs === reading.source.modifiedMs) return;
    const unwritten = (reading.write && "update" in reading.write && reading.write.update.titles) || [];
    reading.write = { update: { modifiedMs, cleanupDays, titles: [...unwritten, ...titles] }, turns: reading.turns };
  }

  /** Stores the result of a merge. The file is replaced only if a turn in it has grown, moved or been masked better. */
  private storeMerged(reading: Reading, merger: TurnMerger, copy: Copy | undefined, fresh: Header, archives: boolean) {
    const { turns, position } = merger.result();
    const [title] = fresh.titles;
    const old = copy?.header.titles ?? [];
    const kept = old.filter((one) => !title || one === title || !differsInMasks(one, title));
    const titles = withTitles(kept, fresh.titles);
    this.writer.add(reading, this.replaceWith(reading, turns, titles));
    reading.details.position = position;
    if (!archives || turns.length === 0) return;
    const { modifiedMs, cleanupDays, project, session, cwd } = fresh;
    const update = { modifiedMs, cleanupDays, ...(project && !copy?.header.project && { project, session, cwd }) };
    const isExtended = copy?.turns.every((turn, i) => turn === turns[i]) && kept.length === old.length;
    if (!copy || !isExtended || hasOldMasks(copy.header)) {
      const header = { ...fresh, ...copy?.header, ...update, titles, masked: fresh.masked };
      reading.write = { header, turns, damaged: copy?.damaged ?? [] };
      return;
    }
    const isSame = modifiedMs === copy.header.modifiedMs && titles.at(-1) === old.at(-1) && !("project" in update);
    if (isSame && turns.length === copy.turns.length) return;
    reading.write = { update: { ...update, titles: fresh.titles }, turns: turns.slice(copy.turns.length) };
  }

  private async readTranscript(reading: Reading, transcript: Transcript, load: () => Promise<Copy | undefined>) {
    const { pass, writer } = this;
    const { source } = reading;
    const held = { ...pass.index.details(source), ...reading.details };
    const belongs = pass.archives(source);
    const archives = (): boolean => belongs && !pass.unarchived.has(source.key);
    const canResume = reading.stamp === (source.stamp ?? "") && (source.copied || !archives());
    const cursor = canResume ? held.cursor : undefined;
    let merge: { merger: TurnMerger; copy: Copy | undefined } | undefined;
    let last: Batch | undefined;
    let { version } = transcript;

    const note = ({ head, cursor }: Batch, version: string): void => {
      const { modifiedMs } = transcript;
      const stamp = reading.stamp || undefined;
      Object.assign(reading.fields, { version, modifiedMs, stamp, copied: archives(), origins: head.origins });
      reading.details.cursor = cursor;
    };

    for await (const batch of HOSTS[transcript.host].read(transcript, cursor)) {
      if (last && (reading.isOvertaken || isLate(pass, (merge?.merger.addedChars ?? 0) / INDEXED_CHARS_A_MS))) {
        version = "";
        break;
      }
      const resumes = cursor !== undefined && !batch.restart;
      if (!last && (resumes ? held.position : reading.stamp || source.passages > 0)) {
        const copy = await load();
        // While nothing is being archived, a merge goes on from what it left in the cache.
        const base = resumes && !archives() ? pass.index.passages(source) : (copy?.turns ?? []);
        merge = { merger: new TurnMerger(base, resumes ? held.position : undefined), copy };
      }
      if (merge) for (const turn of batch.turns) merge.merger.add(turn);
      else {
        if (writer.isFull) await writer.flush();
        const titles = last ? reading.details.titles : resumes ? held.titles : [];
        this.append(
          reading,
          batch,
          titles ?? [],
          archives() ? this.headerOf(reading, held, transcript, batch) : undefined,
        );
        note(batch, "");
      }
      last = batch;
      this.onBatch();
    }
    if (!last) return;
    if (merge)
      this.storeMerged(reading, merge.merger, merge.copy, this.headerOf(reading, held, transcript, last), archives());
    note(last, version);
  }

  async update(source: Source): Promise<void> {
    const { pass } = this;
    const transcript = pass.live.get(source.key);
    const name = copyName(source);
    const file = copyPath(pass.workspace, name);
    const reading: Reading = { source, stamp: stampOf(file), turns: [], fields: {}, details: {} };
    let copy: Copy | undefined;
    if (reading.stamp && (!transcript || reading.stamp !== source.stamp)) {
      if (pass.canWrite && (await orReport(pass, () => maskAgain(pass, file))) === false) return;
      reading.stamp = stampOf(file);
      copy = await orReport(pass, () => readMaskedCopy(file));
      if (copy?.damaged[0]) pass.problems.push(`Cannot read ${count(copy.damaged.length, "damaged line")} of ${file}.`);
      if (copy && !(await this.indexCopy(reading, name, copy))) return;
      // A file that cannot be read is left as it is, and the transcript is only indexed.
      if (!copy) pass.unarchived.add(source.key);
      if (!copy) reading.stamp = "";
    }
    const load = async (): Promise<Copy | undefined> => copy ?? (reading.stamp ? readMaskedCopy(file) : undefined);
    if (transcript) await orReport(pass, () => this.readTranscript(reading, transcript, load));
  }
}

/** Returns false if it has to be run again, because another process was reading the same transcripts. */
export async function ingest(pass: Pass, sources: Source[], isBehind: (source: Source) => boolean): Promise<boolean> {
  const { index, live, onProgress } = pass;
  const progress = { done: 0, total: sources.reduce((total, { key }) => total + (live.get(key)?.bytes ?? 0), 0) };
  const run = new Ingest(pass, await loadCleanupRules(pass.workspace), () => onProgress?.(progress));
  for (const [i, { key }] of sources.entries()) {
    if (i > 0 && isLate(pass)) break;
    const source = index.find(key);
    if (source && isBehind(source)) await run.update(source);
    progress.done += live.get(key)?.bytes ?? 0;
    if (run.writer.isFull) await run.writer.flush();
  }
  await run.writer.flush();
  onProgress?.(progress);
  return run.writer.isAlone;
}
