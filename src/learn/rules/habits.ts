// Finds a detail that the user gives most times that they ask for a pull request, an issue or a branch.
import { isOneOff, STRENGTH, stripPadding } from "./cues.ts";
import { countSessions, type Group, sinceLastReversal } from "./groups.ts";
import { type Origin, readPreference, readTopics, type Statement, toStatements, type Wording } from "./statements.ts";
import type { TypedLines } from "./typed-text.ts";
import { extractTopics, isSpecific } from "./vocabulary.ts";

const KINDS = {
  "a pull request": "PR|MR|pull request|merge request",
  "an issue": "issue|ticket",
  "a branch": "branch",
};
/** No word says that a request is meant to last, so it takes more sessions than a stated rule does. */
const MIN_SESSIONS = 3;
const MAX_REQUESTS = 50;
/** These relate a request to the work at hand, so they would be wrong as a rule. */
const CIRCUMSTANCES = extractTopics("separate another second extra follow-up followup quick small simple fresh");
const CLAUSE_END = /[,;.!?](?: |$)| - | (?:and|then) /;

/** Captures "a signed PR against develop" in "open a signed PR against develop for the fix". */
const requestFor = (nouns: string): RegExp =>
  new RegExp(
    `^(?:create|open|raise|file|log|make|write|add|cut|start|launch|submit)(?: me| up)? ((?:an? )?(?!the |this |that )(?:[\\w-]+ ){0,2}(?:${nouns})\\b(?: (?:in|on|under|against|off|from|as) (?:the |an? )?[\\w/-]+(?:: ?[\\w/-]+)?)?)`,
    "i",
  );

const REQUESTS = Object.entries(KINDS).map(([kind, nouns]) => ({ kind, pattern: requestFor(nouns) }));

export type Request = Wording & { kind: string };

export function findRequests(lines: TypedLines): Request[] {
  return lines.flatMap((sentences) => {
    const line = sentences.join(" ");
    return line.split(CLAUSE_END).flatMap((clause) => {
      const start = stripPadding(clause.slice(0, 200));
      return REQUESTS.flatMap(({ kind, pattern }) => {
        const text = pattern.exec(start)?.[1];
        if (!text || isOneOff(clause)) return [];
        return { kind, text, line, strength: STRENGTH.confirmation, isChange: false, topics: readTopics(text) };
      });
    });
  });
}

/** `messages` must be oldest first. `statements` are searched for a later change of mind. */
export function findHabits(messages: (Origin & { requests: Request[] })[], statements: Statement[]): Group[] {
  const asking = messages.filter(({ requests }) => requests.length > 0);
  return Object.entries(KINDS).flatMap(([kind, nouns]) => {
    const isOfKind = (request: Request): boolean => request.kind === kind;
    const requests = asking.flatMap((one) => toStatements(one, one.requests.filter(isOfKind))).slice(-MAX_REQUESTS);
    const wanted = requests.map(({ line }) => readPreference(line).wanted);
    const plain = [...extractTopics(nouns), ...CIRCUMSTANCES];
    const isUsual = (some: Statement[]): boolean =>
      countSessions(some) >= MIN_SESSIONS && countSessions(some) > countSessions(requests) / 2;
    const habits = requests.flatMap((model) => {
      const details = [...model.terms].filter((topic) => isSpecific(topic) && !plain.includes(topic));
      const same = requests.filter((_, i) => details.every((topic) => wanted[i]?.has(topic)));
      return details.length > 0 && /^an? /i.test(model.text) && isUsual(same) ? { model, same, details } : [];
    });
    const [best] = habits.sort(
      (a, b) => b.details.length - a.details.length || a.model.text.length - b.model.text.length,
    );
    const rejections = statements.filter(({ negated }) => best?.details.some((topic) => negated.has(topic)));
    if (!best || !isUsual(sinceLastReversal(best.model, best.same, rejections))) return [];
    return { text: `When you create ${kind}, make it ${best.model.text}.`, statements: best.same };
  });
}
