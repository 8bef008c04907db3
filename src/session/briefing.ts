// What a session is told at its start, and again after each compaction.
import { savingGuidance } from "../context/guidance.ts";
import { readIndexFile } from "../context/index-file.ts";
import { mayHandOver, promptText } from "../context/prompt.ts";
import { loadInstructions } from "../instructions/instructions.ts";
import type { LoadedFile } from "../instructions/types.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { causeOf, codeOf } from "../system/errors.ts";
import { isHomeless } from "../workspace/places.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { readHooks } from "./hook-settings.ts";
import { type Briefing, type Notes, type State, warn } from "./state.ts";

type Role = Pick<State, "sources" | "options" | "agent" | "isSubagent">;

const TRUST_HINT = "until you run `carryover trust`";

/** The files that a model may be given. The user hears of the others. */
export function trustedOf(role: Role, files: LoadedFile[]): LoadedFile[] {
  for (const { path } of files.filter((file) => file.untrusted)) {
    warn(role, `${path} leads out of the repository, and is left out ${TRUST_HINT}.`);
  }
  for (const { path } of files.filter((file) => file.notUtf8))
    warn(role, `${path} is not UTF-8 text, and is left out.`);
  return files.filter(mayHandOver);
}

async function openNotes(role: Role): Promise<Notes | undefined> {
  const { sources, agent, isSubagent } = role;
  if (isSubagent && !agent?.memory) return undefined;
  try {
    return await sources.notes(agent?.memory && agent.name);
  } catch (error) {
    if (codeOf(error) === "untrusted") warn(role, `${causeOf(error)} There is no memory ${TRUST_HINT}.`);
    else if (codeOf(error) !== "memory-off") throw error;
    return undefined;
  }
}

async function indexOf(role: Role, workspace: Workspace, notebook: NoteFolder): Promise<LoadedFile[]> {
  const { file, skipped } = await role.sources.call(() => readIndexFile(workspace, notebook));
  if (skipped && skipped.cause !== "empty") warn(role, `${skipped.path} did not load: ${skipped.reason}`);
  if (file?.truncated) warn(role, `${file.path} is past its limit, so its end did not load. See \`carryover doctor\`.`);
  return file ? [file] : [];
}

function guidance({ dir }: NoteFolder): string {
  const where = isHomeless(dir) ? "" : ` The notes are in ${dir}, which is /memories to the \`memory\` tool.`;
  return savingGuidance(`Save with \`remember\`, remove with \`forget\`, and look for more with \`search\`.${where}`);
}

export async function brief(role: Role): Promise<Briefing> {
  const workspace = role.sources.workspace();
  const machine = role.sources.machine?.() ?? workspace;
  const [instructions, notes] = await Promise.all([loadInstructions(workspace), openNotes(role)]);
  const files = trustedOf(role, instructions.files());
  if (notes) files.push(...(await indexOf(role, workspace, notes.notebook)));
  const { hooks, withheld } = readHooks(machine);
  for (const file of withheld) warn(role, `The hooks in ${file} do not run ${TRUST_HINT}.`);
  for (const { error } of machine.settings) if (error) warn(role, `${error} Those settings are ignored.`);
  const parts = [role.agent?.prompt, notes && !role.options.readOnly && guidance(notes.notebook), promptText(files)];
  return { workspace, machine, instructions, notes, files, hooks, system: parts.filter(Boolean).join("\n\n") };
}
