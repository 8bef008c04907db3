// What becomes of a source whose transcript is no longer listed: it was cleaned up, deleted on purpose, or is out of reach.

import fs from "node:fs";
import { COMPRESSED } from "../hosts/host.ts";
import { HOSTS } from "../hosts/index.ts";
import { lstatOf } from "../system/files.ts";
import { ancestors } from "../system/paths.ts";
import { DAY } from "../system/words.ts";
import { isRepositoryScope, type SettingsFile, settingOf } from "../workspace/settings.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { deleteCopy } from "./archive-files.ts";
import { isWritable, orReport, type Pass } from "./pass.ts";
import { archiveDir, HOST_DAYS } from "./retention.ts";
import { groupBy, identityOf, type Source, type SourceDetails } from "./source.ts";

/** Whether the file is known not to exist. Behind a link to a missing disk, or a closed folder, nothing is known. */
function isAbsent(file: string): boolean {
  try {
    const nearest = ancestors(file).find((at) => lstatOf(at));
    return nearest !== file && nearest !== undefined && fs.existsSync(nearest);
  } catch {
    return false;
  }
}

function isDeleted({ workspace, partlyListed }: Pass, { key, host }: Source, details: SourceDetails): boolean {
  if (!fs.existsSync(details.top)) return false;
  if (isAbsent(details.path)) return isAbsent(details.path + COMPRESSED);
  // A row of a database is gone if the database was read without it.
  return key !== details.path && details.top === HOSTS[host].transcriptsDir(workspace) && !partlyListed.has(host);
}

/** Gives the fewest days after which a host may delete a source. A repository can only shorten this, which keeps more. */
export function cleanupDaysIn(workspace: Workspace): (source: Source, details: SourceDetails) => number {
  const known = new Map<string, number>();
  const daysIn = (files: SettingsFile[]): number | undefined => settingOf(files, "cleanupPeriodDays", "number")?.value;
  function ofClaudeCode(project: string, configDir: string): number {
    const own = { ...workspace, env: { ...workspace.env, CLAUDE_CONFIG_DIR: configDir } };
    const files = [".", project].flatMap((dir) => workspaceAt(own, dir).settings);
    const shorter = files.map((file) => (isRepositoryScope(file.scope) && daysIn([file])) || Infinity);
    return Math.min(daysIn(files.filter(({ scope }) => !isRepositoryScope(scope))) ?? HOST_DAYS, ...shorter);
  }
  return ({ host, scope }, { configDir, cleanupDays }) => {
    if (host !== "claude-code") return host === "gemini" ? HOST_DAYS : Infinity;
    const days = known.get(scope + configDir) ?? ofClaudeCode(scope, configDir);
    known.set(scope + configDir, days);
    // Raising the setting later must not make an old clean-up look like a deletion on purpose.
    return Math.min(days, cleanupDays ?? Infinity);
  };
}

/** Removes from the archive, then from the cache: after a kill in between, the next pass finishes. */
export async function dropSources(pass: Pass, sources: Source[]): Promise<void> {
  const { index, workspace } = pass;
  if (sources.length === 0) return;
  const copies = isWritable(archiveDir(workspace)) ? sources.flatMap(({ copy }) => copy ?? []) : [];
  for (const copy of copies) await orReport(pass, () => deleteCopy(workspace, copy));
  index.write(() => index.remove(index.findAll(sources.map(({ key }) => key))));
}

/** A fork left out the turns that it shares with its origin. With the origin gone, it is read again from its start. */
function reopenForks({ index, live }: Pass, gone: Source[]): void {
  const ids = new Set(gone.map(({ session }) => session));
  const forks = index.docs().filter(({ key, origins }) => origins?.some((id) => ids.has(id)) && live.has(key));
  if (forks.length === 0) return;
  index.write(() => {
    for (const fork of index.findAll(forks.map(({ key }) => key)))
      index.save({ ...fork, version: "" }, { ...index.details(fork), cursor: "void" });
  });
}

/** `missing` are the sources whose transcripts were not listed. */
export async function settleMissing(pass: Pass, missing: Source[]): Promise<void> {
  const { index, workspace, live } = pass;
  const cleanupDays = cleanupDaysIn(workspace);
  const present = index.docs().filter(({ key }) => live.has(key));
  const [liveSessions, movedTo] = [new Set(present.map(({ session }) => session)), new Set(present.map(identityOf))];
  const deleted = missing.flatMap((source) => {
    const details = index.details(source);
    if (!details || !isDeleted(pass, source, details)) return [];
    return [{ source, details, isEarly: Date.now() < source.modifiedMs + cleanupDays(source, details) * DAY }];
  });
  const dropped = new Set<string>();
  for (const own of groupBy(deleted, ({ source }) => source.session)) {
    // Subagents' files go with their parent's, whatever their own age. Where the session lives on, each is judged alone.
    const judge = liveSessions.has(own[0].source.session) ? undefined : own.find(({ details }) => !details.subagent);
    for (const { source, isEarly } of own) {
      if (!source.copy || movedTo.has(identityOf(source)) || (judge?.isEarly ?? isEarly)) dropped.add(source.key);
    }
  }
  const gone = missing.filter(({ key }) => dropped.has(key));
  reopenForks(pass, gone);
  await dropSources(pass, gone);
  const cleaned = deleted.flatMap(({ source }) => (dropped.has(source.key) ? [] : [source]));
  index.amend(cleaned, () => ({ outlived: true }));
}
