// Recognizes the phrasing of instructions. It lists what is accepted, so an unfamiliar sentence is never taken for one.
import { anyOf } from "../../text/patterns.ts";

const startsWith = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join("|")})(?![\\w'-])`, "i");

/** Verbs that can say how work is to be done. */
const PRACTICE =
  "use|prefer|keep|stick|write|put|name|store|wrap|indent|sort|pin|prefix|squash|reply|respond|answer|ask|follow(?! up)|import|export|return|validate";
/** Verbs that usually ask for the next step. */
const ERRAND =
  "run|commit|push|merge|rebase|fix|check|test|add|create|make|update|open|read|review|format|lint|build|deploy|log|set|call|show|tell|give|leave|include";
/** After "don't" or "never", these describe a state of affairs. */
const STATE = "worry|mind|bother|know|think|see|have|need|get|care|understand|remember|seem|want|do|be|been";
const ACTION = `(?!(?:${STATE}|the|an?|it|that|this|t?here|\\w+(?:ed|ing|[^su]s))\\b)[\\w-]+`;

const COMMAND = startsWith(PRACTICE, ERRAND);
const PRACTICE_COMMAND = startsWith(PRACTICE);
const BAN = startsWith(`(?:don'?t|do not) ${ACTION}`, "(?:stop|quit) \\w+ing", "avoid");
const BAN_ON_USE = startsWith("(?:don'?t|do not) use", "stop using", "avoid");
const MANNER = anyOf(
  "instead of|rather than|only|(?<=, )(?:not|never)|(?<=^use (?:\\S+ ){1,2})not|first|short|brief",
  "(?!really|actually|quickly|probably|apply|reply)\\w{3,}ly",
);
const TIMING = anyOf("(?:before|after) (?:you|\\w+ing)");
/** "You never run the tests" is left out, because it is a complaint that asks for the opposite. */
const RULE = startsWith(
  `(?:we |(?:we|you) (?:should|must) )?(?:always|never) ${ACTION}`,
  `we (?:only |don'?t |do not )?(?:${PRACTICE}|say|(?<=n'?t |not )(?:do|call|allow))`,
  "I (?:(?:always |really |much )?prefer|never want)",
  "(?:all|every) [^,;]{1,50} (?:should|needs?|stays?|go(?:es)? (?:in|into|through|under))",
  "(?!(?:I|it|you|that|which|they|there|something)\\b)[^,;]{1,50} (?:must(?= (?!have|be \\w+ing)\\w)|belongs? (?:in|under))",
  "(?!which|that|it)[^;]{1,60} (?:is|are) (?:banned|forbidden|mandatory)",
);
/** These cannot stand as an instruction, but they can repeat one, as in "No inline styles" or "pnpm only". */
const CONFIRMATION = anyOf(
  "^no(?= \\w)|^not|only|should|(?<=\\w )instead of|(?<=, )not|go(?:es)? (?:in|into|through|under)|the default",
  "we (?:don'?t|do not|never|(?:moved|switched) to)",
);
/** A report of a problem, or of the user's own doings, repeats no instruction. */
const REPORT = anyOf(
  "^I(?! keep| told| said)|(?<=\\w )always \\w+s|(?:is|are|was|were) always|still|fail\\w*|broken|not working",
);
/** "Named exports only" and "No wildcard imports, please". */
const TERSE_PREFERENCE =
  /^(?:[\w-]+ ){2,3}only(?:,? (?:please|pls))?[.!]?$|^no [\w-]+(?: [\w-]+){0,3},? (?:please|pls)[.!]?$/i;
/** "Should" is here because "commit messages should be short" starts like a command. */
const MEANS_OR_DUTY = anyOf("with|using|via|instead of|rather than|(?<=^(?:\\S+ ){2,3})should");
/** These set a rule whatever the rest of the sentence is like. */
const DECREE = /^(?:from now on|going forward)\b|^no \w.*\bever\b|^(?!I\b|wh|how\b).* from now on[.!]?$/i;
/** A plural without an article names every case, as in "use tabs for Makefiles". */
const FOR_A_KIND =
  /^use .{1,60} (?:for|in) (?!(?:the|my|our|your|both|those|other|some|two|\d+) )(?:[\w-]+ )?\w+[^\Wsiu]s$/i;
const LASTING = anyOf(
  "always|ever|every time|each time|whenever|by default|as a rule|from now on|going forward|remember to|don'?t forget to",
  "in (?:this|our) (?:repo|repository|project|codebase)|I(?:'ve)? (?:already )?(?:told you|keep (?:saying|telling))",
);
const LASTING_IN_OTHER_LANGUAGES =
  /^(?:bitte )?(?:immer|niemals|siempre|nunca|toujours|jamais|sempre|всегда|никогда) |^请?(?:永远|一律|以后)|^(?:常に|必ず|今後|항상|절대)/i;

const CHANGE = anyOf(
  "from now on|from (?:here|today)|going forward|in (?:the )?future|no longer|no more|any ?more|these days|nowadays",
  "(?:policy|rule|convention) (?:change|has changed)|change of (?:plan|policy|heart)|changed my mind|new (?:rule|policy|convention|standard)",
  "we(?:'ve| have|'re| are)? (?:just |now )?(?:switch|mov|migrat|dropp|stopp|chang|revers|abandon|ditch)(?:ed|ing)",
  "(?:scratch|forget|ignore|disregard) (?:that|what I|the (?:old|earlier))|after all|I take (?:it|that) back",
);

const ONE_OFF = anyOf(
  "for now|right now|yet|(?<!\\.)today|tonight|this (?:one|time|once|week|sprint)|just (?:this|here)|temporar(?:y|ily)|for the (?:moment|time being)",
  "(?:for|in|on) (?:this|these)(?! (?:repo|repository|project|codebase|app|service|team|kind|sort)\\b)",
);

/** Words that lead up to an instruction or trail it, and are no part of it. */
const LEAD_IN =
  /^(?:(?:and|but|also|so|then|oh|ah|hm+|actually|ok|okay|yes|yeah|hey|please|pls|btw|just|let'?s|(?:can|could) (?:you|we)|from now on|going forward)[,:]? |(?:no|nope|ugh|again|stop|remember|reminder|note|as always|as usual)[,:] |(?:remember|don'?t forget|make sure) (?:to|that|you) |(?:as|like) I said[,:] |I(?:'ve)? (?:already )?told you(?:[,:]| to) ){1,8}/i;
// recheck-ignore: it sees one sentence, of 400 characters at most.
const TAIL = /(?:,? (?:please|pls|thanks|again|from now on|going forward))*[\s.!?]*$/i;

/**
 * "Always use pnpm" is a `rule`, which says that it lasts. "Use pnpm, not npm" is a `preference`, which says how to do
 * something. "Install with pnpm" is a `confirmation`, which counts only beside one of the others.
 */
export const STRENGTH = { rule: 3, preference: 2, confirmation: 1, none: 0 };

export const announcesChange = (text: string): boolean => !text.includes("?") && CHANGE.test(text);
export const isOneOff = (text: string): boolean => ONE_OFF.test(text);
export const stripPadding = (text: string): string => text.replace(LEAD_IN, "").replace(TAIL, "");
/** Whether the second clause says what to do in place of what the first bans, as in "don't use npm, use pnpm". */
export const offersAlternative = (ban: string, next: string): boolean =>
  /^(?:always )?use /i.test(next) && (BAN_ON_USE.test(ban) || /^(?:no|never use) \w/i.test(ban));
export const bansOneThing = (text: string): boolean => /^ \S+$/.test(text.replace(BAN_ON_USE, ""));
export const startsInstruction = (text: string): boolean => [COMMAND, BAN, RULE].some((cue) => cue.test(text));

/** Returns one of the `STRENGTH` values. */
export function rateStrength(clause: string): number {
  if (clause.endsWith("?") && !/\b(?:can|could) (?:you|we)\b/i.test(clause)) return STRENGTH.none;
  const text = stripPadding(clause);
  if (RULE.test(text) || LASTING_IN_OTHER_LANGUAGES.test(text)) return STRENGTH.rule;
  const isLasting = LASTING.test(clause);
  if (!startsInstruction(text)) {
    if (DECREE.test(clause)) return STRENGTH.rule;
    if (REPORT.test(text)) return STRENGTH.none;
    if (TERSE_PREFERENCE.test(clause)) return STRENGTH.preference;
    return isLasting || CONFIRMATION.test(text) || /\b(?:please|pls)\b/i.test(clause)
      ? STRENGTH.confirmation
      : STRENGTH.none;
  }
  if (isLasting) return STRENGTH.rule;
  const isPractice = PRACTICE_COMMAND.test(text);
  const saysHow = isPractice && (MANNER.test(text) || FOR_A_KIND.test(text) || /^no, /i.test(clause));
  if (saysHow || BAN.test(text) || TIMING.test(text)) return STRENGTH.preference;
  return isPractice || MEANS_OR_DUTY.test(text) ? STRENGTH.confirmation : STRENGTH.none;
}
