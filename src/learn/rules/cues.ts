// Recognizes the phrases that show whether a sentence is a lasting instruction, applies once or announces a change.
const anyOf = (...patterns: string[]): RegExp => new RegExp(`\\b(?:${patterns.join("|")})(?!\\w)`, "i");

const CLAUSE_START =
  "(?:^|[,;:(—–] ?| - | please | and )(?:(?:and|but|also|so|oh|ok|okay|no|please|pls|just|again|remember|btw|then|you|we)\\b[,:]? ){0,20}";
const atClauseStart = (verbs: string): RegExp => new RegExp(`${CLAUSE_START}(?:${verbs})\\b`, "i");

const STANDING = [
  anyOf(
    "always|never(?! ?mind)|ever|every time|each time|whenever|any ?time|everywhere|anywhere|at all times|by default",
    "usual|as (?:ever|a rule)|in general|(?:our|the|house|team|same|standing|a) (?:rule|policy|convention|standard)|the default",
    "(?:in|for|across) (?:this|our|the whole) (?:repo|repository|project|codebase|app|api|service|team|shop|company|house)|around here",
    "(?:on|in|for|with|to) (?:every|all|any)\\w*|(?:before|after) (?:\\w+ing )?(?:every|each|any|you)|unless I|(?:ask|check)(?: with)?(?: me)? (?:first|before)|without asking|(?:as|like) (?:we|for|with|in) (?:do|every|all)|like every|off[- ]limits|forbidden|banned|not allowed|mandatory",
    "(?:I|I've|we|we've) (?:already |have )?(?:told|asked) you|(?:as|like) I (?:said|told)|I(?:'ve)? (?:said|keep)|how many times|you keep|reminder(?=[,:.]| that| to)|remember",
    "I (?:really |much |generally )?(?:prefer|hate|dislike|can't stand|don't (?:like|want|need))|I'd rather",
  ),
  // These refer to how things were done before.
  anyOf(
    "(?:like|as|as with|as in|as for) (?:the (?:others?|rest)|elsewhere|last time|before|everything else)",
    "we(?:'ve| have)? (?:been over|talked about|discussed|had this)|be consistent",
  ),
  // The simple present, as in "we squash", describes a convention.
  /(?:^|[,;:] )(?:(?:and|but|also) )?we(?:'re (?:on|an?)| are (?:on|an?)| (?!(?:need|should|could|can|may|might|would|have|had|got|want|are|were|will|did|just|also|still|now|\w+ed)\b)\w+)\b/i,
  /(?:^|[,;:] )(?:(?:and|also) )?(?:(?:all|every|each|any)\w*|nothing|no \w+) .{0,50}\b(?:must|should|needs?|ha(?:s|ve) to|gets?|go(?:es)?|stays?|lives?|belongs?|uses?)\b/i,
  /\b(?:immer|niemals|siempre|nunca|toujours|jamais|sempre)\b|всегда|никогда|总是|永远|一律|必须|以后|常に|必ず|絶対|今後|항상|절대/i,
];

const CORRECTION = [
  atClauseStart(
    "don'?t|do not|(?:stop|quit) \\w+ing|avoid|no(?= (?!worries|problem|idea|thanks|luck|rush)\\S)|not|use|prefer|keep|only|make sure|stick|leave|ask",
  ),
  anyOf(
    "instead|rather than|^again|you .{0,400}again|only|must(?:n't)?|shouldn't|belongs?|go(?:es)? (?:in|into|through|under)|you forgot|(?:way|far|much) too",
  ),
  /^wrong\b|^our |不要|ないで|하지 ?마/i,
];

/** These mild words count as a correction only in a short reply to the agent's work. */
const OBJECTION = anyOf(
  "(?<!\\b(?:I|we|I'm) )(?:should|can't|cannot|ha(?:s|ve) to|needs?|missing)|you (?:didn't|did not)|I'd like (?:you|to be)|hands off",
);

const CHANGE = anyOf(
  "from now on|from (?:here|today)|going forward|in (?:the )?future|no longer|no more|any ?more|these days|nowadays",
  "(?:policy|rule|convention) (?:change|has changed)|change of (?:plan|policy|heart)|changed my mind|new (?:rule|policy|convention|standard)",
  "we(?:'ve| have|'re| are)? (?:just |now )?(?:switch|mov|migrat|dropp|stopp|chang|revers|abandon|ditch)(?:ed|ing)",
  "(?:scratch|forget|ignore|disregard) (?:that|what I|the (?:old|earlier))|after all|I take (?:it|that) back|(?<!(?:for|right|just) )now(?=[,.;:!]|$)",
);

const ONE_OFF = anyOf(
  "for now|right now|yet|(?<!\\.)today|tonight|this (?:one|time|once|week|sprint)|just (?:this|here)|temporar(?:y|ily)|for the (?:moment|time being)",
  "(?:for|in|on) (?:this|these)(?=[,.;:!]|$| (?:task|change|pr|commit|branch|ticket|fix|case|file|function|test|part|bit|run|page))",
  "for this (?!(?:repo|repository|project|codebase|app|api|service|team|shop|company|house|site|kind|sort|stuff)\\b)\\w+",
);

/** "The build always fails" and "it never loads" describe a problem. They are not instructions. */
const COMPLAINT = anyOf(
  "(?:always|never|keeps?) (?:\\w+ly )?(?:fail|crash|hang|break|throw|return|time|freez|load|fir|finish|work|show|appear|arriv)(?:e?s|ed|ing)",
  "(?:is|are|was|were|it's|'re) (?:always|never) (?:empty|null|nil|true|false|zero|slow|wrong|broken|red|stale|missing|undefined|called|reached)",
  "(?:I|I've|I have|it|it's) never(?! want)|still|(?:doesn't|does not|isn't|not|won't|don't) (?:work|load|match|compil|pass|show)\\w*",
  "fails|crashes|hangs|freezes|is (?:broken|failing|flaky|down)|(?:I|we) (?:don't|do not) (?:know|understand|see|think|get)|not sure",
);
const NARRATION =
  /^(?:(?:also|but|however|now|so),? )?(?:(?:they|he|she|I(?:'m| am|'ve| have|'ll| will| was| had| just))\b(?! (?:already )?(?:told|said|asked))|(?:I|we) (?!never|always)(?:\w+ )?(?:want|need|plan|expect) to\b|(?:the|it|this|that|my)\b[^,;]*\b(?:always|never) (?!be\b)\w+s\b)/i;
const SCOLDING =
  /^(?:why (?:did|do|are|would) you|how many times|didn't I|(?:can|could|would) you (?:please )?(?:stop|not|always|never))/i;
const QUESTION = /\?\s*$|^(?:how|what|why|where|which|is|are|does|should I|can I|do I)\b/i;

/** "Always use pnpm" is `standing` (lasting), "no, use pnpm" a correction and "pnpm is faster" a remark. */
export const STRENGTH = { standing: 1, correction: 0.7, remark: 0.45, none: 0 };

export const announcesChange = (text: string): boolean => CHANGE.test(text);
/** "Run the tests" and "commit it" ask for the next step, and say nothing about how work should be done. */
export const isRoutineRequest = (text: string): boolean =>
  /^(?:(?:ok|okay|now|please),? )*(?:(?:re-?)?run|commit|push|build|deploy|try|retry|continue)\b(?: \S+){0,3}$/i.test(
    text,
  );
export const isMildObjection = (text: string): boolean => OBJECTION.test(text);
export const isOneOff = (text: string): boolean => ONE_OFF.test(text);

/** Rates how likely a sentence is to be a lasting instruction, as one of the `STRENGTH` values. */
export function rateStrength(sentence: string): number {
  if (SCOLDING.test(sentence)) return STRENGTH.correction;
  if (QUESTION.test(sentence)) return STRENGTH.none;
  if (NARRATION.test(sentence)) {
    const conclusion = /(?:, so|;) (.+)/.exec(sentence)?.[1];
    return conclusion && rateStrength(conclusion) === STRENGTH.standing ? STRENGTH.standing : STRENGTH.none;
  }
  if (COMPLAINT.test(sentence) && !/\b(?:you|don't|never|always) (?:\w+ )?(?:use|run|add|write|keep)\b/i.test(sentence))
    return STRENGTH.none;
  if (STANDING.some((cue) => cue.test(sentence))) return STRENGTH.standing;
  if (CHANGE.test(sentence)) return /\bnow\W*$/i.test(sentence) ? STRENGTH.correction : STRENGTH.standing;
  return CORRECTION.some((cue) => cue.test(sentence)) ? STRENGTH.correction : STRENGTH.remark;
}
