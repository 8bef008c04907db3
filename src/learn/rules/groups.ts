// Groups the statements that give the same instruction. Each is compared with the proposed text itself, so a chain of
// loose matches cannot join two subjects.
import { addTo } from "../../system/collections.ts";
import { repeats, replaces } from "./compare.ts";
import { bansOneThing, STRENGTH, startsInstruction } from "./cues.ts";
import type { Statement } from "./statements.ts";
import { extractTopics, isSpecific } from "./vocabulary.ts";

export interface Group {
  text: string;
  /** Oldest first. */
  statements: Statement[];
}

/** Groups are cached as JSON, which has no sets. */
export const serializeGroups = (groups: Group[]): string =>
  JSON.stringify(groups, (_, value) => (value instanceof Set ? { set: [...value] } : value));

export const parseGroups = (json: string): Group[] =>
  JSON.parse(json, (_, value) => (value?.set ? new Set(value.set) : value));

/** For each topic, a statement is compared with only this many recent ones, to keep the running time linear. */
const RECENT = 100;
const MAX_TEXT_CHARS = 200;
/** These point to something in the conversation, which a reader of the instruction file does not have. */
const NEEDS_CONTEXT =
  /^(?:\S+ ){0,3}that\b|\b(?:this|these|those)\b(?! (?:repo|project|codebase))|\b(?:it|they|them|there|mine|yours|above|the same|the other|option \w)\b|#\d|\bthat$/i;

export const countSessions = (statements: Statement[]): number =>
  new Set(statements.map(({ sessionId }) => sessionId)).size;

const standsAlone = ({ strength, text, terms }: Statement): boolean =>
  // A bare "don't push" is about the moment, but "don't use semicolons" is not.
  strength >= (terms.size > 1 || bansOneThing(text) ? STRENGTH.preference : STRENGTH.rule) &&
  text.length <= MAX_TEXT_CHARS &&
  !NEEDS_CONTEXT.test(text);

function toSentence(text: string): string {
  // A name such as `pnpm` keeps its case.
  const isName = (word: string): boolean => !startsInstruction(text) && extractTopics(word).some(isSpecific);
  const sentence = text.replace(/^[a-z]+\b/, (word) => (isName(word) ? word : word[0]?.toUpperCase() + word.slice(1)));
  return /[。！]$/.test(sentence) ? sentence : `${sentence}.`;
}

/** Returns those of `same` that came after the last of `others` to contradict or replace `model`, oldest first. */
export function sinceLastReversal(model: Statement, same: Statement[], others: Statement[]): Statement[] {
  const messages = new Set(same.map(({ uuid }) => uuid));
  const from = others
    .filter((one) => !messages.has(one.uuid) && one.project === model.project && replaces(one, model))
    .reduce((latest, { time }) => Math.max(latest, time), 0);
  return same.filter(({ time }) => time >= from).sort((a, b) => a.time - b.time);
}

/** `statements` must be oldest first. Those that the user later reversed are left out. */
export function findRepeatedInstructions(statements: Statement[]): Group[] {
  const byTopic = new Map<string, Statement[]>();
  for (const one of statements) for (const topic of one.terms) if (isSpecific(topic)) addTo(byTopic, topic, one);
  const used = new Set<Statement>();
  const models = statements.filter(standsAlone).sort((a, b) => b.strength - a.strength || b.terms.size - a.terms.size);
  return models.flatMap((model) => {
    if (used.has(model)) return [];
    const related = [...new Set([...model.terms].flatMap((topic) => byTopic.get(topic)?.slice(-RECENT) ?? []))];
    const same = related.filter((one) => !used.has(one) && repeats(one, model));
    if (countSessions(same) < 2) return [];
    const current = sinceLastReversal(model, same, related);
    if (countSessions(current) < 2 || !current.includes(model)) return [];
    // A second wording of the same instruction, or half of it, must not become a second proposal.
    const isPart = ({ terms }: Statement): boolean => [...terms].every((topic) => model.terms.has(topic));
    const messages = new Set(same.map(({ uuid }) => uuid));
    for (const one of related) {
      if ((messages.has(one.uuid) && isPart(one)) || same.slice(-5).some((member) => repeats(one, member)))
        used.add(one);
    }
    for (const one of same) used.add(one);
    return { text: toSentence(model.text), statements: current };
  });
}
