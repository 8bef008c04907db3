// The archive: for each transcript a file of JSON Lines, with a header and then its masked turns.
import fs from "node:fs";
import path from "node:path";
import { fingerprint } from "../changes/fingerprint.ts";
import { safeId } from "../hosts/host.ts";
import type { Turn } from "../hosts/transcript.ts";
import { CarryoverError, causeOf } from "../system/errors.ts";
import { readJsonLines } from "../system/lines.ts";
import { checkFormat, makeDataFolder } from "../workspace/data.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { archiveDir } from "./retention.ts";
import type { Source, SourceDetails } from "./source.ts";

const FORMAT = 1;

export interface Header extends Pick<Source, "key" | "host" | "session" | "modifiedMs">, SourceDetails {
  version: number;
  project: string;
}

/** The header, then each turn. */
export function* readCopy(workspace: Workspace, name: string): Generator<Header | Turn> {
  const file = path.join(archiveDir(workspace), name);
  let fd: number | undefined;
  try {
    fd = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    let isFirst = true;
    for (const { bytes } of readJsonLines(fd, 0, fs.fstatSync(fd).size)) {
      const line = bytes.toString().trim();
      if (!line) continue;
      const record = JSON.parse(line);
      if (isFirst) checkFormat(file, record.version, FORMAT);
      const needed = isFirst ? ["key", "host", "session", "project", "path", "top"] : ["text", "at"];
      if (needed.some((field) => typeof record[field] !== "string")) throw new SyntaxError();
      isFirst = false;
      yield record;
    }
    if (isFirst) throw new SyntaxError();
  } catch (cause) {
    if (cause instanceof CarryoverError) throw cause;
    const why = cause instanceof SyntaxError ? "it is damaged" : causeOf(cause);
    throw new CarryoverError("unreadable", `Cannot read ${file}: ${why}.`, { cause });
  } finally {
    if (fd !== undefined) fs.closeSync(fd);
  }
}

/** Writes or replaces a source's copy, whole or not at all, and returns its name. `turns` are JSON Lines. */
export function writeCopy(
  workspace: Workspace,
  source: Source,
  details: SourceDetails,
  turns: Iterable<string>,
): string {
  const { key, host, session, modifiedMs, scope: project } = source;
  const header: Header = {
    version: FORMAT,
    key,
    host,
    session,
    project,
    modifiedMs,
    ...details,
    cursor: undefined,
    heading: undefined,
  };
  const name = `${safeId(session).slice(0, 64)}-${fingerprint(key)}.jsonl`;
  const file = path.join(makeDataFolder(workspace, "archive"), name);
  const temporary = `${file}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(temporary, `${JSON.stringify(header)}\n`, { mode: 0o600 });
    for (const lines of turns) fs.appendFileSync(temporary, lines);
    fs.renameSync(temporary, file);
    return name;
  } catch (cause) {
    if (fs.existsSync(temporary)) fs.rmSync(temporary);
    // A failure to read the cache is the cache's to mend.
    if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    throw new CarryoverError("unwritable", `Cannot write ${file}: ${causeOf(cause)}.`, { cause });
  }
}

export function deleteCopy(workspace: Workspace, name: string): void {
  const file = path.join(archiveDir(workspace), name);
  try {
    fs.rmSync(file, { force: true });
  } catch (cause) {
    throw new CarryoverError("unwritable", `Cannot delete ${file}: ${causeOf(cause)}.`, { cause });
  }
}
