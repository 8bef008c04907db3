// Prepares parsed turns for storage. It masks their secrets first, and then limits their size.
import path from "node:path";
import { maskSecrets } from "../../secrets/index.ts";
import { clip, truncateMiddle } from "../../system/format.ts";
import { redactAddress } from "../../system/git-address.ts";
import { appendActions } from "../actions.ts";
import { markContinued, stripInjected } from "../injected-text.ts";
import type { DatedFact, Fact, SessionHead, Turn, TurnBatch } from "../transcript.ts";
import { limitErrorLines } from "./error-lines.ts";

/** A turn as a parser found it. It is not masked yet, and may be empty or of any size. */
export interface RawTurn extends Turn {
  /** The commands that the user typed. */
  actions?: string[];
  /** Each edit, command and failure among these also becomes one of the turn's actions. */
  facts?: Fact[];
}

export type TurnContent = Omit<RawTurn, "uuid" | "at">;

/** Makes the turns of one record. The first has the record's id, and the others add a number to it. */
export const toTurns = (contents: TurnContent[], id: string, at: string): RawTurn[] =>
  contents.map((content, index) => ({ ...content, uuid: id && index > 0 ? `${id}:${index}` : id, at }));

const MAX_TEXT = 100_000;
const MAX_ACTION = 400;
const MAX_ACTIONS = 16;
const MAX_PLAN = 8000;
const MAX_TASKS = 100;
const MAX_PATH = 4096;
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with one.
const COLOUR = /\x1b\[[\d;]*[A-Za-z]/g;
/** Matches one long run of base64, or the lines of equal length that encoders write. */
const BASE64 = /(?<![\w+/=-])(?:[\w+/=-]{200}[\w+/=-]*|(?:[A-Za-z0-9+/]{60,76}\r?\n){4,1000})/g;

export function toActions(fact: Fact): string[] {
  if (fact.kind === "edit") return [`edited ${fact.path}`];
  if (fact.kind === "command") return [`$ ${fact.text}`];
  return fact.kind === "failure" && fact.text ? [`failed: ${fact.text}`] : [];
}

/** For a host that keeps calls in the message that made them. A quiet commit is matched by when its command ended. */
export function endOfCalls(facts: Fact[], at: string): RawTurn[] {
  const ends = facts.filter(({ kind }) => kind === "success");
  return at && ends.length > 0 ? [{ uuid: "", role: "assistant", text: "", at, facts: ends }] : [];
}

/** Whether the text has 60 characters in a row with no space. Skipping ahead is faster than a regular expression. */
function hasLongRun(text: string): boolean {
  for (let from = 0; from + 60 <= text.length; ) {
    const space = text.lastIndexOf(" ", from + 59);
    if (space < from) return true;
    from = space + 1;
  }
  return false;
}

async function cleanText(text: string): Promise<string> {
  const masked = await maskSecrets(stripInjected(text).replace(COLOUR, ""));
  return (hasLongRun(masked) ? masked.replace(BASE64, (run) => (/[a-z]/i.test(run) ? "[data]" : run)) : masked).trim();
}

const cleanLine = async (text: string): Promise<string> => clipAction(await cleanText(text));
const clipAction = (text: string): string => clip(text.slice(0, 4 * MAX_ACTION), MAX_ACTION);

export async function cleanHead(head: SessionHead): Promise<SessionHead> {
  const { title, branch, firstBranch, repositoryUrl } = head;
  return {
    ...head,
    ...(title && { title: clip(await cleanText(title), 200) }),
    ...(branch && { branch: await cleanLine(branch) }),
    ...(firstBranch && { firstBranch: await cleanLine(firstBranch) }),
    ...(repositoryUrl && { repositoryUrl: redactAddress(repositoryUrl.slice(0, 2000)) }),
  };
}

/** Masks every text of a fact and limits its size. It works in place, because copying every fact slows indexing. */
async function cleanFact(fact: Fact): Promise<void> {
  switch (fact.kind) {
    case "edit":
    case "read":
    case "recall":
      fact.path = (await maskSecrets(fact.path)).slice(0, MAX_PATH);
      break;
    case "command":
    case "plan":
      // A command keeps its line breaks, which separate its steps and end the subject of a commit.
      fact.text = (await cleanText(fact.text)).slice(0, fact.kind === "plan" ? MAX_PLAN : 4 * MAX_ACTION);
      break;
    case "failure":
      fact.text = limitErrorLines(await cleanText(fact.text));
      break;
    case "tasks":
      fact.tasks = fact.tasks.slice(0, MAX_TASKS);
      for (const task of fact.tasks) task.text = await cleanLine(task.text);
      break;
    case "open":
    case "task":
    case "commit":
      if (fact.text) fact.text = await cleanLine(fact.text);
      if ("branch" in fact && fact.branch) fact.branch = await cleanLine(fact.branch);
  }
}

/**
 * Cleans the turns, moves their facts to a list of their own, and drops the turns that are then empty. A turn with only
 * actions is merged into the agent's previous turn.
 */
export async function cleanTurns(
  rawTurns: RawTurn[],
  { cwd }: SessionHead,
): Promise<Pick<TurnBatch, "turns" | "facts">> {
  const turns: Turn[] = [];
  const facts: DatedFact[] = [];
  for (const { actions: rawActions = [], facts: rawFacts = [], ...turn } of rawTurns) {
    const text =
      turn.text &&
      truncateMiddle(await cleanText(turn.role === "user" ? markContinued(turn.text) : turn.text), MAX_TEXT);
    if (turn.question) turn.question = await cleanLine(turn.question);
    const actions: string[] = [];
    for (const action of rawActions) actions.push(await cleanLine(action));
    for (const fact of rawFacts as DatedFact[]) {
      await cleanFact(fact);
      fact.at = turn.at;
      if (turn.subagent) fact.subagent = true;
      for (const line of toActions(fact))
        actions.push(fact.kind === "failure" ? clip(line, Infinity) : clipAction(line));
      if ("path" in fact && cwd && path.isAbsolute(cwd)) fact.path = path.resolve(cwd, fact.path);
      facts.push(fact);
    }
    if (!text && actions.length === 0) continue;
    // A subagent's prompt was written by the agent that started it, and not by the user.
    if (turn.subagent && !turn.refusal && !turn.question) turn.role = "assistant";
    const last = turns.at(-1);
    const canMerge = !text && last?.role === "assistant" && last.subagent === turn.subagent;
    const typed = [...rawActions.keys()];
    if (canMerge && (last.actions?.length ?? 0) < MAX_ACTIONS) appendActions(last, actions, typed);
    else turns.push(appendActions({ ...turn, text }, actions, typed));
  }
  return { turns, facts };
}
