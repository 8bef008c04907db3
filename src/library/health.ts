import type { AuditedNote } from "../doctor/audit/audit.ts";
import type { Finding } from "../doctor/check.ts";
import type { Subject } from "../doctor/subject.ts";
import type { NoteFolder } from "../notes/folder.ts";
import type { ReviewActions, Reviewed } from "../review/decide.ts";
import {
  AUDIT_KINDS,
  type Decision,
  type Entry,
  REVIEW_KINDS,
  type ReviewItem,
  type ReviewKind,
} from "../review/item.ts";
import { isInside } from "../system/paths.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { noteFolderOf } from "./context.ts";
import { learnApi } from "./learn.ts";
import { diskBookOf, notebookOf } from "./notebooks.ts";
import { recallApi } from "./recall.ts";
import type { Runtime } from "./runtime.ts";
import { upkeepApi } from "./upkeep.ts";

export type { Severity } from "../doctor/check.ts";
export type { AuditedNote, Decision, Finding, Reviewed, ReviewItem, ReviewKind };

export interface DoctorOptions {
  allProjects?: boolean;
  /** Also look for secrets in past sessions and in `history.jsonl`. */
  transcripts?: boolean;
}

export interface Repaired {
  project: string;
  findings: Finding[];
  /** Its id in that project's history. */
  change: string;
}

async function subjectOf(runtime: Runtime, workspace = runtime.workspace(), maxNotes?: number): Promise<Subject> {
  return (await import("../doctor/subject.ts")).readSubject(
    workspace,
    await noteFolderOf(runtime, workspace),
    maxNotes,
  );
}

/** This project, and on request every other one that is still there. */
async function workspacesOf(runtime: Runtime, { allProjects }: DoctorOptions): Promise<Workspace[]> {
  const here = runtime.workspace();
  const projects = allProjects ? await recallApi(runtime).projects() : [];
  const roots = projects.flatMap(({ root, exists }) => (exists && root && root !== here.root ? root : []));
  return [here, ...roots.map((root) => workspaceAt(here, root))];
}

/** Where changes are recorded. Instruction files can be changed even where the notes may not be used. */
const bookOf = (runtime: Runtime, { folder, workspace }: Subject): Promise<NoteFolder> =>
  folder ? notebookOf(runtime, workspace) : diskBookOf(runtime, workspace);

/** One change cannot cover both a store of the caller's and files on disk. */
const mayChange = ({ options }: Runtime, { folder }: Subject, file = ""): boolean =>
  !options.store || !folder || (file !== "" && isInside(folder.dir, file));

/** Each source of items is slow, so it is asked only for the `kinds` that it gives. */
async function queueOf(runtime: Runtime, subject: Subject, kinds: readonly string[]): Promise<Entry[]> {
  const [{ gatherQueue }, { markSettled }, { separationEntries }, { vanishedSessionEntry }] = await Promise.all([
    import("../review/queue.ts"),
    import("../review/settled.ts"),
    import("../review/shared-folder.ts"),
    import("../review/vanished-sessions.ts"),
  ]);
  const wants = (...some: ReviewKind[]): boolean => some.some((kind) => kinds.includes(kind));
  const proposals = wants("learn") ? await learnApi(runtime).learn() : [];
  const edits = await gatherQueue(subject, proposals, wants(...AUDIT_KINDS));
  return markSettled(subject.workspace, [
    ...separationEntries(wants("separate", "claim") ? await upkeepApi(runtime).separation() : null),
    ...edits.filter(({ item }) => mayChange(runtime, subject, item.scope ? "" : item.path)),
    ...(wants("erase") ? await recallApi(runtime).vanishedSessions() : []).map(vanishedSessionEntry),
  ]);
}

const reviewActionsOf = (runtime: Runtime, { workspace }: Subject): ReviewActions => ({
  ...recallApi(runtime),
  notebookIn: (project) => notebookOf(runtime, workspaceAt(workspace, project)),
  separate: (claim) => upkeepApi(runtime).separate({ claim }),
});

/** Past this many notes, judging them would hold up a hook. */
const MAX_NOTES_FOR_A_HOOK = 500;

export const healthApi = (runtime: Runtime) => ({
  /** What keeps memory from the agent, leaks, or has gone stale: errors first. It writes nothing. */
  async doctor(options: DoctorOptions = {}): Promise<Finding[]> {
    const { diagnose, inOrder } = await import("../doctor/doctor.ts");
    const found = new Map<string, Finding>();
    for (const workspace of await workspacesOf(runtime, options)) {
      for (const finding of await diagnose(await subjectOf(runtime, workspace))) {
        // The user's own files are met in every project.
        const key = JSON.stringify(finding);
        if (!found.has(key)) found.set(key, options.allProjects ? { ...finding, project: workspace.root } : finding);
      }
    }
    if (!options.transcripts) return inOrder([...found.values()]);
    const sessions = options.allProjects ? undefined : await recallApi(runtime).sessions();
    const ids = sessions && new Set(sessions.map(({ sessionId }) => sessionId));
    const stored = await (await import("../doctor/transcripts.ts")).findStoredSecrets(runtime.workspace(), ids);
    return inOrder([...found.values(), ...stored]);
  },

  /** Repairs the findings that are marked `repairable`, as one change for each project. */
  async repair(options: Pick<DoctorOptions, "allProjects"> = {}): Promise<Repaired[]> {
    const [{ draftRepairs, findRepairable }, { commit }] = await Promise.all([
      import("../doctor/doctor.ts"),
      import("../changes/commit.ts"),
    ]);
    const repaired: Repaired[] = [];
    for (const workspace of await workspacesOf(runtime, options)) {
      const subject = await subjectOf(runtime, workspace);
      const findings = (await findRepairable(subject)).filter(({ path }) => mayChange(runtime, subject, path));
      if (findings.length === 0) continue;
      const { store, dir, actor } = await bookOf(runtime, subject);
      const { change } = await commit(store, { folders: [dir], actor, action: "repair" }, (draft) =>
        draftRepairs(draft, subject, findings),
      );
      if (change) repaired.push({ project: workspace.root, findings, change: change.id });
    }
    return repaired;
  },

  /** A verdict on each note, with its evidence. It writes nothing. */
  async audit(): Promise<AuditedNote[]> {
    await notebookOf(runtime);
    return (await import("../doctor/audit/audit.ts")).audit(await subjectOf(runtime)).notes;
  },

  /** `MEMORY.md` as it would be with every repair, merge and drop approved. It writes nothing. */
  async draftIndex(): Promise<string> {
    return (await import("../review/index-draft.ts")).draftIndex(await notebookOf(runtime), await subjectOf(runtime));
  },

  /** The repairs, verdicts and proposals that wait for a decision; with `all`, those decided before too. */
  async review({ all = false } = {}): Promise<ReviewItem[]> {
    const queue = await queueOf(runtime, await subjectOf(runtime), REVIEW_KINDS);
    return queue.map(({ item }) => item).filter(({ settled }) => all || !settled);
  },

  /** Applies what is approved as one change, and remembers what is rejected. An id that has lapsed throws `conflict`. */
  async decide(decisions: Decision[]): Promise<Reviewed> {
    const subject = await subjectOf(runtime);
    const queue = await queueOf(
      runtime,
      subject,
      decisions.map(({ id }) => String(id).replace(/-.*/s, "")),
    );
    const { decide } = await import("../review/decide.ts");
    return decide(await bookOf(runtime, subject), subject, queue, decisions, reviewActionsOf(runtime, subject));
  },

  /** How many repairs, drops, merges and moves wait for review. For hooks: it reads no transcript, and few notes. */
  async countWaiting(): Promise<number> {
    const subject = await subjectOf(runtime, runtime.workspace(), MAX_NOTES_FOR_A_HOOK);
    const kinds = ["fix", "drop", "merge", "move"];
    const queue = await queueOf(runtime, subject, kinds);
    return queue.filter(({ item }) => !item.settled && kinds.includes(item.kind)).length;
  },
});
