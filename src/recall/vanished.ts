// What becomes of a source whose transcript is no longer listed: it was cleaned up, deleted on purpose, or is out of reach.
import fs from "node:fs";
import { HOSTS } from "../hosts/index.ts";
import { ancestors } from "../system/paths.ts";
import { DAY } from "../system/words.ts";
import { isRepositoryScope, settingOf } from "../workspace/settings.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { deleteCopy } from "./archive-files.ts";
import { isWritable, orReport, type Pass } from "./pass.ts";
import { archiveDir, HOST_DAYS } from "./retention.ts";
import { identityOf, type Source, type SourceDetails } from "./source.ts";

/** Whether the file is known not to exist. Behind a link to a missing disk, or a closed folder, nothing is known. */
function isAbsent(file: string): boolean {
  try {
    const nearest = ancestors(file).find((at) => fs.lstatSync(at, { throwIfNoEntry: false }));
    return nearest !== file && nearest !== undefined && fs.existsSync(nearest);
  } catch {
    return false;
  }
}

function isDeleted({ workspace, problems }: Pass, { key, host }: Source, details: SourceDetails): boolean {
  if (!fs.existsSync(details.top)) return false;
  if (isAbsent(details.path)) return true;
  // A row of a database is gone if the database was read without it.
  return key !== details.path && details.top === HOSTS[host].transcriptsDir(workspace) && problems.length === 0;
}

/** The fewest days after which the host may have deleted it. A repository can only shorten this, which keeps more. */
function cleanupDays(workspace: Workspace, source: Source, details: SourceDetails): number {
  if (source.host === "gemini") return HOST_DAYS;
  if (source.host !== "claude-code") return Infinity;
  const own = { ...workspace, env: { ...workspace.env, CLAUDE_CONFIG_DIR: details.configDir } };
  const files = [".", source.scope].flatMap((dir) => workspaceAt(own, dir).settings);
  const days = (among: typeof files): number | undefined => settingOf(among, "cleanupPeriodDays", "number")?.value;
  const repositories = files.filter(({ scope }) => isRepositoryScope(scope)).map((file) => days([file]) ?? Infinity);
  return Math.min(days(files.filter(({ scope }) => !isRepositoryScope(scope))) ?? HOST_DAYS, ...repositories);
}

/** Removes from the archive, then from the cache: after a kill in between, the next pass finishes. */
export async function dropSources(pass: Pass, sources: Source[]): Promise<void> {
  const { index, workspace } = pass;
  if (sources.length === 0) return;
  const copies = isWritable(archiveDir(workspace)) ? sources.flatMap(({ copy }) => copy ?? []) : [];
  for (const copy of copies) await orReport(pass, () => deleteCopy(workspace, copy));
  index.write(() => index.remove(sources.flatMap(({ key }) => index.find(key) ?? [])));
}

/** `missing` are the sources whose transcripts were not listed. */
export async function settleMissing(pass: Pass, missing: Source[]): Promise<void> {
  const { index, workspace, live } = pass;
  const present = index.docs().filter(({ key }) => live.has(key));
  const [sessions, names] = [new Set(present.map(({ session }) => session)), new Set(present.map(identityOf))];
  const [dropped, cleaned, onPurpose] = [new Set<Source>(), new Set<Source>(), new Set<string>()];
  for (const source of missing.flatMap(({ key }) => index.find(key) ?? [])) {
    const details = index.details(source);
    if (!isDeleted(pass, source, details)) continue;
    const isEarly = Date.now() < source.modifiedMs + cleanupDays(workspace, source, details) * DAY;
    // A subagent's file goes when its parent is due, whatever its own age.
    if (isEarly && !details.subagent) onPurpose.add(source.session);
    const isLeftOver =
      details.subagent &&
      !sessions.has(source.session) &&
      missing.some((other) => other.key !== source.key && other.session === source.session);
    if (!source.copy || names.has(identityOf(source)) || (isEarly && !isLeftOver)) dropped.add(source);
    else cleaned.add(source);
  }
  for (const source of missing) if (onPurpose.has(source.session) && !sessions.has(source.session)) dropped.add(source);
  await dropSources(pass, [...new Map([...dropped].map((source) => [source.key, source])).values()]);
  if (cleaned.size === 0) return;
  index.write(() => {
    for (const source of [...cleaned].flatMap(({ key }) => index.find(key) ?? []))
      index.save({ ...source, outlived: true }, index.details(source));
  });
}
