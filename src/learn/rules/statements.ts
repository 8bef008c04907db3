// Finds the clauses of the user's messages that may be instructions.
import { type Claim, negationSplitter } from "../../text/negation.ts";
import {
  announcesChange,
  isOneOff,
  offersAlternative,
  rateStrength,
  STRENGTH,
  startsInstruction,
  stripPadding,
} from "./cues.ts";
import type { TypedLines } from "./typed-text.ts";
import { extractTopics } from "./vocabulary.ts";

/** The topics that a text asks for, and those that it rejects. */
export interface Preference extends Claim {
  /** A term can be both wanted and negated, as in "unit tests, not browser tests". */
  wanted: Set<string>;
}

/** A preference in a form that JSON can store. */
type Topics = Record<"wanted" | "negated", string[]>;

/** A possible instruction, as it was typed. */
export interface Wording {
  /** The instruction, without words such as "please" around it. */
  text: string;
  /** The line that contains it. */
  line: string;
  strength: number; // One of the values of `STRENGTH`.
  /** Whether it or its line announces a change, as in "from now on". */
  isChange: boolean;
  topics: Topics;
}

/** Identifies a message. */
export interface Origin {
  sessionId: string;
  project: string | null;
  uuid: string;
  time: number;
}

export interface Statement extends Preference, Omit<Wording, "topics">, Origin {}

type Clause = Pick<Statement, "text" | "strength">;

const CLAUSE_GAP = /([,;:] | [-—–] | (?=(?:and|then|since|because) ))/;
const REASON = /^(?:since|because|so) /i;
const REMARK = /^(?:since|because|so|I|it|we|they|you)\b/i;
/** What follows a condition holds only under it, so the two are never separated. */
const CONDITION = /^(?:if|when(?:ever)?|unless|once|until|while|before|after|in|for|on)\b[^,]*, /i;

/** In a correction, these words reject what follows them. In a note they usually do not. */
const splitAtRejections = negationSplitter(
  "nothing|stop|quit|drop(?:p\\w+)?|remove|(?<!(?:n'?t|never) )forget|lose|hate|dislike|off|away from",
);

const DOUBLE_NEGATION = /\b(?:never|don'?t|do not) (?:skip|omit)\b/gi;

export function readTopics(sentence: string): Topics {
  const topics: Topics = { wanted: [], negated: [] };
  const isBan = /\b(?:is|are) (?:banned|forbidden)\b/i.test(sentence);
  for (const phrase of splitAtRejections(sentence.replace(DOUBLE_NEGATION, ""))) {
    for (const topic of extractTopics(phrase.text)) topics[phrase.negated || isBan ? "negated" : "wanted"].push(topic);
  }
  return topics;
}

const toPreference = ({ wanted, negated }: Topics): Preference => ({
  terms: new Set(wanted.concat(negated)),
  wanted: new Set(wanted),
  negated: new Set(negated),
});

export const readPreference = (sentence: string): Preference => toPreference(readTopics(sentence));

/** Cuts a sentence before each new instruction or remark. Anything else may qualify the clause before it, and stays. */
function splitClauses(sentence: string): string[] {
  const [first = "", ...parts] = sentence.split(CLAUSE_GAP);
  const clauses = [first];
  for (let i = 0; i < parts.length; i += 2) {
    const [gap, next = "", last = ""] = [parts[i], parts[i + 1], clauses.at(-1)];
    const isNew = startsInstruction(stripPadding(next)) && rateStrength(last) !== STRENGTH.rule;
    if (stripPadding(last + gap) !== "" && (isNew || REMARK.test(next))) clauses.push(next.replace(REASON, ""));
    else clauses[clauses.length - 1] = last + gap + next;
  }
  return clauses;
}

function readInstructions(sentence: string): Clause[] {
  const text = stripPadding(sentence);
  const condition = CONDITION.exec(text)?.[0];
  if (condition) return [{ text, strength: rateStrength(sentence.replace(condition, "")) }];
  return splitClauses(sentence).map((clause) => ({ text: stripPadding(clause), strength: rateStrength(clause) }));
}

/** A ban and its alternative are one instruction. The halves stay too, because either may be repeated by itself. */
const addChoices = (clauses: Clause[]): Clause[] =>
  clauses.flatMap((one, i) => {
    const next = clauses[i + 1];
    if (!next || !offersAlternative(one.text, next.text)) return one;
    const text = `${one.text}, ${next.text.replace(/^\w+/, (word) => word.toLowerCase())}`;
    return [{ text, strength: Math.max(one.strength, next.strength) }, one];
  });

export function findInstructions(lines: TypedLines): Wording[] {
  return lines.flatMap((sentences) => {
    const line = sentences.join(" ");
    const isChange = announcesChange(line);
    // A change of mind withdraws earlier instructions even if it is not phrased as a new one.
    const changes = isChange ? [{ text: line, strength: STRENGTH.none }] : [];
    const clauses = sentences.filter((sentence) => !isOneOff(sentence)).flatMap(readInstructions);
    const instructions = addChoices(clauses).filter(({ strength }) => strength !== STRENGTH.none);
    return [...changes, ...instructions].map(({ text, strength }) => ({
      text,
      line,
      strength,
      isChange: isChange || /\bnow$/i.test(text),
      topics: readTopics(text),
    }));
  });
}

export const toStatements = ({ sessionId, project, uuid, time }: Origin, wordings: Wording[]): Statement[] =>
  wordings.map(({ topics, ...wording }) => ({ sessionId, project, uuid, time, ...wording, ...toPreference(topics) }));
