// Reads what a sentence tells the agent to do or not to do. Only clear cases are recognized.
import { summarizeTerms } from "../../text/term-summary.ts";
import type { Sentence } from "./sentences.ts";

/** Two directives with the same topic and different choices contradict each other. */
export interface Directive {
  topic: string;
  choice: string;
  /** A "never" directive on any of these topics also forbids this one. */
  broaderTopics?: string[];
}

/** For each of these topics, a project can make only one choice. */
const CHOICES: Record<string, RegExp> = {
  "package manager": /(?<![\w./-])(npm|pnpm|yarn|bun)(?![\w/-]|\.\w)/gi,
  "Python package manager": /(?<![\w./-]|uv )(pip|poetry|uv|pipenv|pdm)(?![\w/-]|\.\w)/gi,
  "test runner": /(?<![\w./-])(jest|vitest|mocha)(?![\w/-]|\.\w)/gi,
  indentation: /\b(tab|space)s?\b(?=.{0,400}indent|(?<=indent.{0,86}|^use (?:\w+ )?\w+s))/gi,
  "indentation width": /\b([248]|two|four)[- ]spaces?\b(?=.{0,400}indent|$|(?<=indent.{0,91}))/gi,
  quotes: /\b(single|double)[- ]quotes\b/gi,
};
/** "Run `npm install`" chooses a package manager, but "Run `npm test`" does not. */
const CHOOSES = /\b(us(e|es|ing)|prefers?|manager|install|ci|sync|indent\w*|runner|framework|only|with)\b/i;
const NUMBERS: Record<string, string> = { two: "2", four: "4" };
/** Words that can appear around a choice without limiting it to one part of the project. */
const GENERAL_TERMS =
  summarizeTerms(`package manager management install installing dependencies dependency deps add run running commands command scripts
  script everything everywhere exclusively operations manage managed tasks code codebase files file source indent indentation
  indented space tab 2 4 8 two four quotes strings string test tests testing runner framework unit write new python js node ci sync
  first setup set up packages workspaces`).terms;

const MAY_BE_DIRECTIVE =
  /\b(always|never|must|should|not|don|avoid|no|use|prefer|npm|pnpm|yarn|bun|pip|poetry|uv|pdm|jest|vitest|mocha|indent|quotes)/i;
const LEADING_FILLER = /^(?:[^\w`]+|(?:important|note|rule|critical|warning|please|you|we|i)\b[:!]?\s*)+/i;
const BAN = /^(?:never|do not|don['’]?t|must not|must never|should not|should never|avoid|no)\s+/i;
const DEMAND = /^(?:always|must(?: always)?|should(?: always)?|(?=use |prefer ))\s*/i;
const SUBJECT_MUST = /^((?:[\w`.-]+ ){1,4}?)(?:must|should) (not |never )?(?:always )?(?:be )?/i;
const CONDITION = /\b(unless|except|if|when|only when|otherwise|either|or)\b/i;
const MAIN_CLAUSE_END =
  /[,:(—–]| - |(?<!must|should|do) (?:because|since|so|instead of|rather than|over|(?:and |but )?(?:not|never)) /i;
const NEGATIVE_HEADING = /\b(don['’]?ts?|not|never|avoid|anti-?patterns?|bad|wrong|mistakes?|forbidden|before)\b/i;
const PROJECT_PART =
  /\b(front-?end|back-?end|client|server|mobile|web|docs|legacy|python|go|rust|java|ruby|yaml|makefiles?|typescript|javascript)\b|\w\/[\w`]/i;

const topicKey = (terms: Iterable<string>): string => [...terms].sort().join(" ");

function readChoices(clause: string): Directive[] {
  if (!CHOOSES.test(clause) || /-g\b|--global/.test(clause)) return [];
  return Object.entries(CHOICES).flatMap(([topic, pattern]) => {
    if (clause.search(pattern) < 0 || summarizeTerms(clause).negated.size > 0) return [];
    const [choice = "", other] = new Set(Array.from(clause.matchAll(pattern), ([, name]) => name?.toLowerCase()));
    const rest = [...summarizeTerms(clause.replace(pattern, " ")).terms].filter((term) => !GENERAL_TERMS.has(term));
    return other ? [] : { topic: `${topic}: ${topicKey(rest)}`, choice: NUMBERS[choice] ?? choice };
  });
}

function readAlwaysOrNever(clause: string): Directive[] {
  const [ban, demand, subjectMust] = [BAN.exec(clause), DEMAND.exec(clause), SUBJECT_MUST.exec(clause)];
  const keyword = ban ?? demand ?? subjectMust;
  if (!keyword) return [];
  const rest = (keyword === subjectMust ? `${subjectMust[1]} ` : "") + clause.slice(keyword[0].length);
  const terms = [...summarizeTerms(rest).terms];
  // An option such as `--comment` is not the same topic as the word "comment".
  if (terms.length === 0 || (terms.length === 1 && rest.includes("--"))) return [];
  if (ban || (keyword === subjectMust && subjectMust[2])) return [{ topic: topicKey(terms), choice: "never" }];
  // "Never squash commits" contradicts "Always squash commits before merging". But "Never squash commits before
  // merging" is only an exception to "Always squash commits".
  const prefixes = /^always/i.test(clause) ? terms.slice(2, 12).map((_, i) => topicKey(terms.slice(0, i + 2))) : [];
  return [{ topic: topicKey(terms), choice: "always", broaderTopics: prefixes }];
}

export function readDirectives({ text, heading, intro }: Sentence): Directive[] {
  if (text.length > 400 || !MAY_BE_DIRECTIVE.test(text) || CONDITION.test(text)) return [];
  const listIntro = intro.trim().replaceAll("*", "").endsWith(":") ? intro : "";
  const part = PROJECT_PART.exec(`${listIntro} ${heading}`)?.[0].toLowerCase() ?? "";
  const directives = text.split(/; /).flatMap((whole) => {
    const sentence = whole.replace(LEADING_FILLER, "").replace(/[.!]$/, "");
    if (!BAN.test(sentence) && !/^always/i.test(sentence) && NEGATIVE_HEADING.test(listIntro || heading)) return [];
    const [clause = ""] = sentence.split(MAIN_CLAUSE_END, 1);
    const [choice = ""] = sentence.replace(":", " ").split(MAIN_CLAUSE_END, 1);
    return [...readAlwaysOrNever(clause), ...readChoices(choice)];
  });
  return directives.map(({ topic, choice, broaderTopics = [] }) => ({
    topic: `${part}\0${topic}`,
    choice,
    broaderTopics: broaderTopics.map((broader) => `${part}\0${broader}`),
  }));
}
