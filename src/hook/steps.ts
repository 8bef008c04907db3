// What a hook does at each moment. Each step loads its own code, since a hook runs on every prompt.

import fs from "node:fs";
import type { Moment } from "../hosts/hooks.ts";
import { createMethods } from "../library/methods.ts";
import { startAutoSync } from "../library/sync.ts";
import { MIB, statOf } from "../system/files.ts";
import { count } from "../system/words.ts";
import { isUntrustedMemory } from "../workspace/trust.ts";
import type { Step } from "./call.ts";
import { forgetOldSessions, givenIn } from "./given.ts";

const CATCH_UP_MS = 200;
const MAX_SCANNED_BYTES = 64 * MIB;

const forgetGiven: Step = async ({ given }) => void given.reset();

/** Looks at what the transcript has gained since the last prompt. */
const noticeCompaction: Step = async ({ hooks, event: { transcript_path: file }, given }) => {
  const stats = hooks.compactionMark && typeof file === "string" ? statOf(file) : undefined;
  if (!stats?.isFile()) return undefined;
  const from = Math.max(Math.min(given.position() ?? 0, stats.size), stats.size - MAX_SCANNED_BYTES);
  const [bytes, descriptor] = [Buffer.allocUnsafe(stats.size - from), fs.openSync(file as string, "r")];
  const length = fs.readSync(descriptor, bytes, { position: from });
  fs.closeSync(descriptor);
  if (hooks.compactionMark?.test(bytes.toString("latin1", 0, length))) given.reset();
  given.setPosition(stats.size);
  return undefined;
};

const supplyAt =
  (moment: "start" | "prompt"): Step =>
  async (call) => {
    const { supply } = call.hooks;
    if (supply?.at !== moment) return undefined;
    // Only a resumed session can have had them: a host may well start another under the same id, or under none.
    const mayHaveThem = !supply.everyTime && (moment === "prompt" || call.event.source === "resume");
    if (mayHaveThem && call.given.has("start")) return undefined;
    const answer = await (await import("./supply.ts")).supplyStart(call, supply);
    call.given.claim("start");
    return answer;
  };

const supplyOnTouch: Step = async (call) => {
  const { supply } = call.hooks;
  const touched = supply?.touchedFiles(call.event, call.workspace.cwd) ?? [];
  return supply && touched.length > 0 ? (await import("./supply.ts")).supplyTouched(call, supply, touched) : undefined;
};

const tellOfUntrusted: Step = async ({ workspace }) =>
  workspace.autoMemory.enabled && isUntrustedMemory(workspace)
    ? { notice: "carryover does not use the memory folder that this repository chose until you run `carryover trust`" }
    : undefined;

const recallNotes: Step = async ({ event: { prompt }, runtime, workspace, given }) => {
  if (typeof prompt !== "string" || !workspace.autoMemory.enabled) return undefined;
  const { stripInjected } = await import("../hosts/own-output.ts");
  const notes = (await createMethods(runtime).recall(stripInjected(prompt))).filter((note) => given.claim(note.path));
  if (notes.length === 0) return undefined;
  const { recalledText } = await import("../context/recalled.ts");
  return { context: recalledText(notes), notice: `Recalled ${count(notes.length, "memory", "memories")}` };
};

const tendNotes: Step = async (call) => (await import("./tend.ts")).tendNotes(call, true);

/** A history begins from the files as they are, so it must begin before the agent's first change. Once is enough. */
const startHistory: Step = async (call) =>
  givenIn(call.workspace, call.workspace.autoMemory.dir).claim("history")
    ? (await import("./tend.ts")).tendNotes(call, false)
    : undefined;

const catchUp: Step = async ({ event: { transcript_path: first }, runtime }) => {
  await createMethods(runtime).catchUp({ budgetMs: CATCH_UP_MS, first: typeof first === "string" ? first : undefined });
  return undefined;
};

/** Each project is looked at once a day, and the user hears of one at most. */
const tellOfReview: Step = async ({ hooks, runtime, workspace }) => {
  const today = givenIn(workspace, new Date().toDateString());
  if (!hooks.showsNotices || today.has("notice") || !today.claim(workspace.root) || !today.has(workspace.root))
    return undefined;
  const waiting = await createMethods(runtime).countWaiting();
  return waiting > 0 && today.claim("notice")
    ? { notice: `\`carryover review\` has ${count(waiting, "item")} for you` }
    : undefined;
};

const autoSync: Step = async ({ workspace }) => void (await startAutoSync(workspace));

/** OpenCode does not tell when a session ends. */
const autoSyncUnlessItEnds: Step = async (call) =>
  Object.values(call.hooks.events).includes("session-end") ? undefined : autoSync(call);

const tidy: Step = async ({ workspace }) => void forgetOldSessions(workspace);

export const STEPS: Record<Moment, Step[]> = {
  start: [supplyAt("start"), tellOfUntrusted, startHistory, autoSync],
  reset: [forgetGiven, supplyAt("start")],
  prompt: [noticeCompaction, supplyAt("prompt"), recallNotes],
  touch: [supplyOnTouch],
  "turn-end": [tendNotes, catchUp, tellOfReview, autoSyncUnlessItEnds],
  "session-end": [tendNotes, autoSync, catchUp, tidy],
};
