// What a hook does at each moment. Each step loads its own code, since a hook runs on every prompt.

import fs from "node:fs";
import type { Moment } from "../hosts/hooks.ts";
import { MIB, statOf } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { count } from "../system/words.ts";
import { findProject } from "../workspace/project.ts";
import { isUntrustedMemory } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Step } from "./call.ts";
import { forgetOldSessions, givenIn } from "./given.ts";

const CATCH_UP_MS = 200;
const MAX_SCANNED_BYTES = 64 * MIB;

const forgetGiven: Step = async ({ given }) => void given.reset();

/** Looks at what the transcript has gained since the last prompt. */
const noticeCompaction: Step = async ({ host: { hooks }, event: { transcriptPath: file }, given }) => {
  const stats = hooks.compactionMark && file ? statOf(file) : undefined;
  if (!file || !stats?.isFile()) return undefined;
  const from = Math.max(Math.min(given.position() ?? 0, stats.size), stats.size - MAX_SCANNED_BYTES);
  const [bytes, descriptor] = [Buffer.allocUnsafe(stats.size - from), fs.openSync(file, "r")];
  const length = fs.readSync(descriptor, bytes, { position: from });
  fs.closeSync(descriptor);
  if (hooks.compactionMark?.test(bytes.toString("latin1", 0, length))) given.reset();
  given.setPosition(stats.size);
  return undefined;
};

const supplyAt =
  (moment: "start" | "prompt"): Step =>
  async (call) => {
    const { instructions } = call.host.hooks;
    if (instructions?.at !== moment) return undefined;
    // Only a resumed session can have had them: a host may well start another under the same id, or under none.
    const mayHaveThem = !instructions.everyTime && (moment === "prompt" || call.event.isResume);
    if (mayHaveThem && call.given.has("start")) return undefined;
    const answer = await (await import("./supply.ts")).supplyStart(call, await instructions.load());
    call.given.claim("start");
    return answer;
  };

const supplyOnTouch: Step = async (call) => {
  const supply = await call.host.hooks.instructions?.load();
  const touched = supply?.touchedFiles(call.event.toolInput, call.workspace.cwd) ?? [];
  return supply && touched.length > 0 ? (await import("./supply.ts")).supplyTouched(call, supply, touched) : undefined;
};

const tellOfUntrusted: Step = async ({ workspace }) =>
  workspace.autoMemory.enabled && isUntrustedMemory(workspace)
    ? { notice: "carryover does not use the memory folder that this repository chose until you run `carryover trust`" }
    : undefined;

const recallNotes: Step = async ({ event: { prompt }, memory, workspace, given }) => {
  if (!prompt || !workspace.autoMemory.enabled) return undefined;
  const { stripInjected } = await import("../hosts/own-output.ts");
  const notes = (await memory.recall(stripInjected(prompt))).filter((note) => given.claim(note.path));
  if (notes.length === 0) return undefined;
  const { recalledText } = await import("../context/recalled.ts");
  return { context: recalledText(notes), notice: `Recalled ${count(notes.length, "memory", "memories")}` };
};

const usesNotes = (workspace: Workspace): boolean => workspace.autoMemory.enabled && !isUntrustedMemory(workspace);

async function isIndexInGit({ env, autoMemory }: Workspace): Promise<boolean> {
  const index = realPath((await import("../notes/names.ts")).indexPath(autoMemory.dir));
  const { inGit, checkout: cwd } = findProject(index);
  if (!inGit) return false;
  const args = ["--literal-pathspecs", "ls-files", "--error-unmatch", index];
  return (await import("../system/git.ts")).runGit(args, { cwd, env, timeoutMs: 2000 })?.ok ?? true;
}

/** Records the agent's changes in the history, and folds the index if the agent has filled it. */
const maintainNotes: Step = async ({ memory, workspace }) => {
  if (!usesNotes(workspace)) return undefined;
  // A fold that nobody asked for must not turn up in someone's next commit.
  const result = await memory.tend({ fold: !(await isIndexInGit(workspace)) });
  if (!result?.folding?.moved) return undefined;
  const entries = count(result.folding.moved, "index entry", "index entries");
  return { notice: `Moved ${entries} to further pages. \`carryover undo ${result.change}\` moves them back` };
};

/** The history starts from the files as they are, so it must start before the agent's first change. Once is enough. */
const startHistory: Step = async ({ memory, workspace }) => {
  const isFirst = givenIn(workspace, workspace.autoMemory.dir).claim("history");
  if (isFirst && usesNotes(workspace)) await memory.tend({ fold: false });
  return undefined;
};

const catchUp: Step = async ({ event: { transcriptPath: first }, memory }) => {
  await memory.catchUp({ budgetMs: CATCH_UP_MS, first });
  return undefined;
};

/** Each project is looked at once a day, and the user hears of one at most. */
const tellOfReview: Step = async ({ host, memory, workspace }) => {
  const today = givenIn(workspace, new Date().toDateString());
  if (!host.hooks.showsNotices || today.has("notice") || !today.claim(workspace.root) || !today.has(workspace.root))
    return undefined;
  const waiting = await memory.countWaiting();
  return waiting > 0 && today.claim("notice")
    ? { notice: `\`carryover review\` has ${count(waiting, "item")} for you` }
    : undefined;
};

const autoSync: Step = async ({ memory }) => void (await memory.autoSync());

/** Some hosts send no event when a session ends. */
const autoSyncUnlessItEnds: Step = async (call) =>
  Object.values(call.host.hooks.events).includes("session-end") ? undefined : autoSync(call);

const tidy: Step = async ({ workspace }) => void forgetOldSessions(workspace);

export const STEPS: Record<Moment, Step[]> = {
  start: [supplyAt("start"), tellOfUntrusted, startHistory, autoSync],
  reset: [forgetGiven, supplyAt("start")],
  prompt: [noticeCompaction, supplyAt("prompt"), recallNotes],
  touch: [supplyOnTouch],
  "turn-end": [maintainNotes, catchUp, tellOfReview, autoSyncUnlessItEnds],
  "session-end": [maintainNotes, autoSync, catchUp, tidy],
};
