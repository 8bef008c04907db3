import { fingerprint } from "../../changes/fingerprint.ts";
import { loadInstructions } from "../../instructions/instructions.ts";
import { FactCache, MIN_TO_CACHE } from "../../notes/facts/cache.ts";
import { hasFactFiles } from "../../notes/facts/files.ts";
import type { NoteFolder } from "../../notes/folder.ts";
import type { Caches } from "../../search/caches.ts";
import { errorMessage } from "../../system/errors.ts";
import type { Pass } from "../../transcripts/indexing/pass.ts";
import { resolveSessionProject } from "../../transcripts/records.ts";
import { type SessionOptions, withSources } from "../../transcripts/sessions.ts";
import type { Source } from "../../transcripts/source.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Group, parseGroups, serializeGroups } from "./groups.ts";
import { identifyMessages, readTypedMessages } from "./messages.ts";
import { findCandidates, type Proposal, propose } from "./propose.ts";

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

/** The facts about each session serve every project, and the candidates are cached for each project. */
const ALL_PROJECTS = "all projects";

const openFacts = ({ dataDir, root }: Workspace) => ({
  ofSessions: new FactCache(dataDir, "sessions", ALL_PROJECTS),
  ofProject: new FactCache(dataDir, "sessions", root),
});

function readCandidates(sources: Source[], pass: Pass, root: string, facts?: ReturnType<typeof openFacts>): Group[] {
  const sessions = sources.map((source) => ({ source, project: resolveSessionProject(pass.records, source) || null }));
  const find = (): Group[] => findCandidates(readTypedMessages(pass, sessions), root);
  if (!facts) return find();
  facts.ofSessions.keys = sources.map((source) => fingerprint(JSON.stringify(source)));
  for (const [at, session] of sessions.entries()) facts.ofSessions.attach(session, at);
  facts.ofProject.keys = ["all"];
  return parseGroups(
    facts.ofProject.get(0, "candidates", () => serializeGroups(find()), identifyMessages(pass, sessions)),
  );
}

async function loadCandidates(
  caches: Caches,
  workspace: Workspace,
  options: LearnOptions,
  useCache: boolean,
): Promise<Group[]> {
  // The cache must be open before any session is read, so that nothing is written about one that is erased meanwhile.
  const facts = useCache ? openFacts(workspace) : undefined;
  const candidates = await withSources(caches, workspace, options, (sources, pass) =>
    facts || sources.length < MIN_TO_CACHE ? readCandidates(sources, pass, workspace.root, facts) : undefined,
  );
  // Saving the facts about some sessions would drop those about the others.
  if (options.allProjects && [options.project, options.host, options.since].every((filter) => filter === undefined))
    for (const cache of Object.values(facts ?? {})) cache.save();
  return candidates ?? loadCandidates(caches, workspace, options, true);
}

/** Proposes instructions that the user keeps repeating. */
export async function learn(
  caches: Caches,
  workspace: Workspace,
  notes: Notes,
  options: LearnOptions,
): Promise<Proposal[]> {
  const useCache = hasFactFiles(workspace.dataDir, "sessions", ALL_PROJECTS);
  const candidates = await loadCandidates(caches, workspace, { allProjects: true, ...options }, useCache);
  return candidates.length > 0
    ? propose(candidates, await readWritten(workspace, notes, options), workspace.checkout)
    : [];
}
