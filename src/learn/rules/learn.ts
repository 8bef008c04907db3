import { loadInstructions } from "../../instructions/instructions.ts";
import { FactCache, MIN_TO_CACHE } from "../../notes/facts/cache.ts";
import type { NoteFolder } from "../../notes/folder.ts";
import type { Caches } from "../../search/caches.ts";
import { errorMessage } from "../../system/errors.ts";
import type { Pass } from "../../transcripts/indexing/pass.ts";
import { resolveSessionProject } from "../../transcripts/records.ts";
import { type SessionOptions, withSources } from "../../transcripts/sessions.ts";
import type { Source } from "../../transcripts/source.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Group } from "./groups.ts";
import { findCandidates, type Proposal, propose } from "./propose.ts";
import { parseGroups, serializeGroups } from "./serialize-groups.ts";
import { readTypedMessages } from "./typed-text.ts";

/** All projects' sessions are read unless `allProjects` is false, to tell which instructions are personal habits. */
export type LearnOptions = Omit<SessionOptions, "limit">;

/** A memory folder, or its files if they have been read already. */
type Notes = NoteFolder | { text: string }[] | undefined;

async function readWritten(workspace: Workspace, notes: Notes, { onProblem }: LearnOptions) {
  const instructions = await loadInstructions(workspace);
  await instructions.findNestedFiles("project");
  const files = [...instructions.files(), ...instructions.waiting()].map(({ content }) => ({ text: content }));
  if (!notes || Array.isArray(notes)) return files.concat(notes ?? []);
  for (const { path } of (await notes.store.changes(notes.dir)).files) {
    files.push({ text: (await notes.store.read(path).catch((error) => onProblem?.(errorMessage(error)))) ?? "" });
  }
  return files;
}

/** The result is cached until one of the sessions changes. */
function readCandidates(sources: Source[], { index, records }: Pass, { dataDir, root }: Workspace): Group[] {
  const projects = sources.map((source) => resolveSessionProject(records, source) || null);
  function find(): Group[] {
    const sessions = sources.flatMap((source, at) => {
      const { subagent, traits } = index.details(source);
      if (subagent || traits?.scripted) return [];
      return {
        sessionId: source.session,
        project: projects[at] ?? null,
        turns: index.passages(source, { prominent: true }),
      };
    });
    return findCandidates(readTypedMessages(sessions), root);
  }
  if (sources.length < MIN_TO_CACHE) return find();
  const facts = new FactCache(dataDir, "sessions", root);
  facts.keys = ["all"];
  const json = facts.get(0, "candidates", () => serializeGroups(find()), JSON.stringify([sources, projects]));
  facts.save();
  return parseGroups(json);
}

/** Proposes instructions that the user keeps repeating. */
export async function learn(
  caches: Caches,
  workspace: Workspace,
  notes: Notes,
  options: LearnOptions,
): Promise<Proposal[]> {
  const candidates = await withSources(caches, workspace, { allProjects: true, ...options }, (sources, pass) =>
    readCandidates(sources, pass, workspace),
  );
  return candidates.length > 0
    ? propose(candidates, await readWritten(workspace, notes, options), workspace.checkout)
    : [];
}
