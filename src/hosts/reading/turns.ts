// Prepares parsed turns for storage. It masks their secrets first, and then limits their size.
import { maskSecrets } from "../../secrets/index.ts";
import { clip } from "../../system/format.ts";
import { runsCarryover, stripInjected } from "../injected-text.ts";
import type { SessionHead, Turn } from "../transcript.ts";
import { asText, patchedPaths } from "./values.ts";

/** A turn as a parser found it. It is not masked yet, and may be empty or of any size. */
export type RawTurn = Turn;

const MAX_TEXT = 100_000;
const MAX_ACTION = 400;
const MAX_ACTIONS = 16;
const FAILURE_LINES = 3;
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with one.
const COLOUR = /\x1b\[[\d;]*[A-Za-z]/g;
/** Matches one long run of base64, or the lines of equal length that encoders write. */
const BASE64 = /(?<![\w+/=-])(?:[\w+/=-]{200}[\w+/=-]*|(?:[A-Za-z0-9+/]{60,76}\r?\n){4,1000})/g;
const HEREDOC = /(<<-? ?["']?(\w{1,40})\b["']?[^\n]{0,300})\n[\s\S]*?(?:\n\s?\2(?=\n|$)|$)/g;

export const editActions = (file: unknown): string[] => (asText(file) ? [`edited ${file}`] : []);

export const patchActions = (patch: unknown): string[] => patchedPaths(patch).flatMap(editActions);

/** Skips a command that runs carryover. Drops a here-document's text, unless it is for a commit or a pull request. */
export function commandActions(value: unknown): string[] {
  const whole = asText(value);
  if (whole.includes("*** Begin Patch")) return patchActions(whole);
  const command = whole.includes("<<") && !/\b(?:git commit|gh pr) /.test(whole) ? whole.replace(HEREDOC, "$1") : whole;
  return command && !runsCarryover(command) ? [`$ ${command}`] : [];
}

export function failureActions(output: string): string[] {
  const lines = stripInjected(output).trim().split(/\n+/, FAILURE_LINES).join("\n");
  return lines ? [`failed: ${lines}`] : [];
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

/** Keeps both ends, since the question often follows a long paste. */
function truncateMiddle(text: string): string {
  if (text.length <= MAX_TEXT) return text;
  const [start, end] = [text.slice(0, MAX_TEXT * 0.75 - 3), text.slice(-MAX_TEXT * 0.25)];
  return `${start.replace(/[\ud800-\udbff]$/, "")}\n…\n${end.replace(/^[\udc00-\udfff]/, "")}`;
}

export async function cleanHead(head: SessionHead): Promise<SessionHead> {
  return head.title ? { ...head, title: clip(await cleanText(head.title), 200) } : { ...head };
}

/** Cleans the turns and drops empty ones. A turn with only actions is merged into the agent's previous turn. */
export async function cleanTurns(rawTurns: RawTurn[]): Promise<Turn[]> {
  const turns: Turn[] = [];
  for (const { actions: found = [], ...turn } of rawTurns) {
    const text = turn.text && truncateMiddle(await cleanText(turn.text));
    const actions: string[] = [];
    for (const action of found) actions.push(clip((await cleanText(action)).slice(0, 4 * MAX_ACTION), MAX_ACTION));
    if (!text && actions.length === 0) continue;
    // A subagent's prompt was written by the agent that started it, and not by the user.
    if (turn.subagent && !turn.refusal) turn.role = "assistant";
    const last = turns.at(-1);
    const canMerge = !text && last?.role === "assistant" && last.subagent === turn.subagent;
    if (canMerge && (last.actions?.length ?? 0) < MAX_ACTIONS) last.actions = [...(last.actions ?? []), ...actions];
    else turns.push({ ...turn, text, ...(actions.length > 0 && { actions }) });
  }
  return turns;
}
