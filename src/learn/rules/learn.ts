import { loadInstructions } from "../../instructions/instructions.ts";
import type { NoteFolder } from "../../notes/folder.ts";
import type { Caches } from "../../search/caches.ts";
import { projectOf } from "../../search/pass.ts";
import { type SessionOptions, withSources } from "../../search/sessions.ts";
import { causeOf } from "../../system/errors.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Proposal, propose } from "./propose.ts";
import { statementsOf } from "./statements.ts";

/** Sessions of all projects are read unless `allProjects` is false, since that shows what is the user's own habit. */
export type LearnOptions = Omit<SessionOptions, "limit">;

async function writtenTexts(workspace: Workspace, notebook: NoteFolder | undefined, { onProblem }: LearnOptions) {
  const instructions = await loadInstructions(workspace);
  await instructions.survey("project");
  const texts = [...instructions.files(), ...instructions.waiting()].map(({ content }) => content);
  for (const { path } of notebook ? (await notebook.store.changes(notebook.dir)).files : []) {
    texts.push((await notebook?.store.read(path).catch((error) => onProblem?.(causeOf(error)))) ?? "");
  }
  return texts;
}

export async function learn(
  caches: Caches,
  workspace: Workspace,
  notebook: NoteFolder | undefined,
  options: LearnOptions,
): Promise<Proposal[]> {
  const statements = await withSources(
    caches,
    workspace,
    { allProjects: true, ...options },
    (sources, { index, records }) =>
      sources.flatMap((source) =>
        statementsOf({
          sessionId: source.session,
          project: projectOf(records, source) || null,
          turns: index.passages(source),
        }),
      ),
  );
  return statements.length > 1 ? propose(statements, await writtenTexts(workspace, notebook, options), workspace) : [];
}
