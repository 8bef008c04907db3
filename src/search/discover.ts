// Enters into the cache the transcripts and archived copies that it has not seen, and settles their projects.
import fs from "node:fs";
import path from "node:path";
import { HOSTS, type Transcript } from "../hosts/index.ts";
import { type Header, hasOldMasks, readHeader } from "../transcripts/archive-files.ts";
import { copyPath } from "../transcripts/retention.ts";
import { findProject } from "../workspace/project.ts";
import { deleteCopies } from "./archiving.ts";
import { attemptOn, isLate, orReport, type Pass } from "./pass.ts";
import { type Source, type SourceDetails, UNREAD } from "./source.ts";

/** It takes no text from a copy, since older rules for secrets may have masked it. */
export async function discoverCopies(pass: Pass, names: string[]): Promise<void> {
  const { index, workspace } = pass;
  const found: [string, Header][] = [];
  const purged: string[] = [];
  for (const name of names) {
    if (found.length > 0 && isLate(pass)) break;
    const header = await orReport(pass, () => readHeader(copyPath(workspace, name)));
    if (!header || !Object.hasOwn(HOSTS, header.host)) continue;
    if (pass.records.purged.includes(header.session)) purged.push(name);
    else found.push([name, header]);
  }
  await deleteCopies(pass, purged);
  if (found.length === 0) return;
  index.write(() => {
    for (const [copy, header] of found) {
      const { key, host, session, project, modifiedMs, top, configDir, cwd, at, subagent } = header;
      const known = index.find(key);
      if (known?.copy) continue;
      const ofCopy = { copy, version: "", gone: header.gone ?? undefined, hasOldMasks: hasOldMasks(header) };
      const origin = { path: header.path, top, configDir, cwd, at, subagent };
      if (known) index.save({ ...known, ...ofCopy, scope: project || known.scope }, index.details(known));
      else index.save({ ...UNREAD, ...ofCopy, key, scope: project, host, session, modifiedMs }, origin);
    }
  });
}

/** A folder that cannot tell its project is judged by what was recorded while it could. */
function projectFinder({ records }: Pass): (cwd: string | null) => string {
  const found = new Map<string, string>();
  return (cwd) => {
    if (!cwd || !path.isAbsolute(cwd)) return cwd ?? "";
    if (!found.has(cwd)) {
      const project = findProject(cwd);
      found.set(cwd, (project.inGit && fs.existsSync(cwd) ? undefined : records.worktrees[cwd]) ?? project.root);
    }
    return found.get(cwd) as string;
  };
}

export async function discoverTranscripts(pass: Pass, transcripts: Transcript[]): Promise<void> {
  const { index, workspace } = pass;
  const projectAt = projectFinder(pass);
  // A transcript that was moved stays in the project that its session was given.
  const settled = new Map<string, string>();
  for (const { session, scope } of index.docs()) if (scope) settled.set(session, scope);
  const found: [Omit<Source, "id">, SourceDetails][] = [];
  for (const transcript of transcripts) {
    if (found.length > 0 && isLate(pass)) break;
    const { key, host, modifiedMs } = transcript;
    const head = await orReport(pass, () => HOSTS[host].head(transcript));
    if (!head) continue;
    const { sessionId: session, cwd, at, subagent } = head;
    const isPurged = pass.records.purged.includes(session);
    const scope = isPurged ? "" : settled.get(session) || projectAt(cwd);
    const where = { path: transcript.path, top: HOSTS[host].transcriptsDir(workspace), configDir: workspace.configDir };
    found.push([
      { ...UNREAD, key, scope, host, session, modifiedMs, tried: scope ? undefined : attemptOn(transcript) },
      { ...where, ...(isPurged ? { cwd: null, at: "" } : { cwd, at, subagent }) },
    ]);
  }
  if (found.length === 0) return;
  index.write(() => {
    for (const [source, details] of found) {
      const known = index.find(source.key);
      const { scope, session, tried } = source;
      if (!known) index.save(source, details);
      else if (!known.scope)
        index.save({ ...known, scope, session, tried, copied: false }, { ...index.details(known), ...details });
    }
  });
}
