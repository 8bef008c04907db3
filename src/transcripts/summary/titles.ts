// Chooses a title for a session that its host has not named.
import { splitContinued } from "../../hosts/injected-text.ts";
import type { Turn } from "../../hosts/transcript.ts";
import { clip } from "../../system/format.ts";
import { STOP_WORDS } from "../../text/stop-words.ts";
import { isUnspacedScript, splitWords } from "../../text/terms.ts";
import type { RankedTitle, StoredSummary } from "./types.ts";

const MAX_TITLE = 100;
/** Where a title can come from, worst first. */
const RANK = { agent: 1, anyPrompt: 2, shortPrompt: 3, prompt: 4, plan: 5 };
/** The words of greetings, replies and errands, which fit any session. */
const EMPTY_WORDS = new Set(
  `hi hello hey yo morning good thanks thank ok okay yes yeah yep nope sure great cool nice go ahead continue proceed resume
  carry keep going next now let lets try retry done help commit push pull changes change everything work left off pick up
  implement following plan fix run look see take make need want one thing things`.split(/\s+/),
);
/** A line that introduces a plan, such as "Implement the following plan:". */
const PLAN_PROMPT = /^[^\n#]{0,80}\bplan(?::\r?\n\s{0,20}|\b[^\n]{0,40}\n\s{0,20}(?=#))/i;
/** What a host writes in place of an attachment. */
const PLACEHOLDER = /\[(?:Image|Pasted (?:text|Content))\b[^\]\n]{0,40}\]/g;
const SECTION_NAME = /^(?:(?:implementation |the )?plan|context|summary|overview|goals?|problem|background|steps)$/i;

/** Returns a plan's title. A section's name is none, and neither is a comment in a block of code. */
export function findPlanTitle(plan: string): string | undefined {
  const [start = ""] = plan
    .slice(0, 500)
    .trimStart()
    .split(/```|~~~/, 1);
  const heading = /(?:^#{1,3}|\n#) (.{1,300})/.exec(start)?.[1]?.trim();
  const title = heading?.replace(/^(?:implementation )?plan ?[:–—-] /i, "");
  return title && !SECTION_NAME.test(title.replace(/:$/, "")) ? clip(title, MAX_TITLE) : undefined;
}

export function countTellingWords(text: string): number {
  return splitWords(text.toLowerCase()).reduce((sum, word) => {
    // Without spaces, a word takes about three characters.
    if (isUnspacedScript(word)) return sum + Math.floor(word.length / 3);
    return sum + Number(word.length > 2 && !STOP_WORDS.has(word) && !EMPTY_WORDS.has(word));
  }, 0);
}

function suggestTitle({ role, text, actions, refusal, question }: Turn): RankedTitle | undefined {
  const start = splitContinued(text).text.slice(0, 400);
  if (text && !start) return { text, rank: RANK.anyPrompt };
  if (role !== "user" || refusal || question) {
    // A slash command with arguments is stored as an action.
    const command = actions?.find((action) => action.startsWith("/"));
    if (command)
      return { text: clip(command, MAX_TITLE), rank: countTellingWords(command) > 2 ? RANK.prompt : RANK.shortPrompt };
    return start ? { text: clip(start, MAX_TITLE), rank: RANK.agent } : undefined;
  }
  const request = PLAN_PROMPT.exec(start)?.[0];
  const heading = request && findPlanTitle(text.slice(request.length));
  if (heading) return { text: heading, rank: RANK.plan };
  const subject = request && countTellingWords(request) === 0 ? start.slice(request.length) : start;
  const words = subject
    .replace(/^#{1,6} /gm, "")
    .replace(PLACEHOLDER, "")
    .trim();
  return { text: clip(words || start, MAX_TITLE), rank: RANK.anyPrompt + Math.min(countTellingWords(words), 2) };
}

/** Among titles of equal rank, the first stays. */
export function improveTitle(title: RankedTitle | undefined, turn: Turn): RankedTitle | undefined {
  if (title && title.rank >= RANK.prompt && !(turn.role === "user" && PLAN_PROMPT.test(turn.text))) return title;
  const suggested = suggestTitle(turn);
  return suggested && suggested.rank > (title?.rank ?? 0) ? suggested : title;
}

/** A plan that the user gave outranks one that the agent made. */
export const chooseTitle = ({ title, done: { planTitle } }: StoredSummary): string | undefined =>
  (title?.rank === RANK.plan ? undefined : planTitle) ?? title?.text;
