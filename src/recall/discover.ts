// Enters into the cache the transcripts and archived copies that it has not seen, and settles their projects.
import fs from "node:fs";
import path from "node:path";
import { HOSTS, type Transcript } from "../hosts/index.ts";
import { findProject } from "../workspace/project.ts";
import { deleteCopy, type Header, readCopy } from "./archive-files.ts";
import { attemptOn, isLate, orReport, type Pass } from "./pass.ts";
import { type Source, type SourceDetails, UNREAD } from "./source.ts";

export async function discoverCopies(pass: Pass, names: string[]): Promise<void> {
  const { index, workspace } = pass;
  const found: [string, Header][] = [];
  for (const name of names) {
    if (isLate(pass)) break;
    await orReport(pass, () => {
      const [header] = readCopy(workspace, name) as Iterable<Header>;
      if (!header || !Object.hasOwn(HOSTS, header.host)) return;
      if (pass.records.purged.includes(header.session)) deleteCopy(workspace, name);
      else found.push([name, header]);
    });
  }
  if (found.length === 0) return;
  index.write(() => {
    for (const [copy, { version: _, key, host, session, project: scope, modifiedMs, ...details }] of found) {
      const known = index.find(key);
      if (known) index.save({ ...known, copy: known.copy ?? copy }, index.details(known));
      else index.save({ ...UNREAD, key, scope, host, session, modifiedMs, copy }, details);
    }
  });
}

/** A folder that cannot tell its project is judged by what was recorded while it could. */
function projectFinder({ records }: Pass): (cwd: string | null) => string {
  const found = new Map<string, string>();
  return (cwd) => {
    if (!cwd || !path.isAbsolute(cwd)) return cwd ?? "";
    if (!found.has(cwd)) {
      const { root, inGit } = findProject(cwd);
      found.set(cwd, (inGit && fs.existsSync(cwd) ? undefined : records.worktrees[cwd]) ?? root);
    }
    return found.get(cwd) as string;
  };
}

export async function discoverTranscripts(pass: Pass, transcripts: Transcript[]): Promise<void> {
  const { index, workspace } = pass;
  const projectAt = projectFinder(pass);
  // A transcript that was moved stays in the project that its session was given.
  const settled = new Map(index.docs().map(({ session, scope }) => [session, scope]));
  const found: [Omit<Source, "id">, SourceDetails][] = [];
  for (const transcript of transcripts) {
    if (found.length > 0 && isLate(pass)) break;
    const { key, host, modifiedMs } = transcript;
    const head = await orReport(pass, () => HOSTS[host].head(transcript));
    if (!head) continue;
    const { sessionId: session, origins: _, ...told } = head;
    const isPurged = pass.records.purged.includes(session);
    const scope = isPurged ? "" : settled.get(session) || projectAt(head.cwd);
    const where = { path: transcript.path, top: HOSTS[host].transcriptsDir(workspace), configDir: workspace.configDir };
    found.push([
      { ...UNREAD, key, scope, host, session, modifiedMs, tried: scope ? undefined : attemptOn(transcript) },
      { ...where, ...(isPurged ? { cwd: null, at: "" } : told) },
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
