// Reads what a sentence tells the agent to do or not to do. Only clear cases are recognized.
import { summarizeTerms } from "../../../text/term-summary.ts";
import type { Sentence } from "./sentences.ts";

/** Two directives with the same topic and different choices contradict each other. */
export interface Directive {
  topic: string;
  choice: string;
  /** A "never" directive on any of these topics also forbids this one. */
  broaderTopics?: string[];
  /** "Login required" and "No login" may each describe one thing, so two such sentences do not contradict. */
  mayDescribe?: boolean;
}

/** For each of these topics, a project can make only one choice. */
const CHOICES: Record<string, RegExp> = {
  "package manager": /(?<![\w./-])(npm|pnpm|yarn|bun)(?![\w/-]|\.\w)/gi,
  "Python package manager": /(?<![\w./-]|uv )(pip|poetry|uv|pipenv|pdm)(?![\w/-]|\.\w)/gi,
  "test runner": /(?<![\w./-])(jest|vitest|mocha)(?![\w/-]|\.\w)/gi,
  indentation: /\b(tab|space)s?\b(?=.{0,400}indent|(?<=indent.{0,86}|^(?:always )?(?:use|prefer) (?:\w+ ){0,2}\w+s))/gi,
  "indentation width": /\b([248]|two|four)[- ]spaces?\b(?=.{0,400}indent|$|(?<=indent.{0,91}))/gi,
  quotes: /\b(single|double)[- ]quotes\b/gi,
};
/** "Run `npm install`" chooses a package manager, but "Run `npm test`" does not. */
const CHOOSES =
  /\b(us(e|es|ing)|prefers?|preferred|required|manager|install|ci|sync|indent\w*|runner|framework|only|with)\b/i;
const NUMBERS: Record<string, string> = { two: "2", four: "4" };
/** Words that can appear around a choice without limiting it to one part of the project. */
const GENERAL_TERMS =
  summarizeTerms(`package manager management install installing dependencies dependency deps add run running commands command scripts
  script everything everywhere exclusively operations manage managed tasks code codebase files file source indent indentation
  indented space tab 2 4 8 two four quotes strings string test tests testing runner framework unit write new python js node ci sync
  first setup set up packages workspaces formatting style required`).terms;

const MAY_BE_DIRECTIVE =
  /\b(always|never|must|should|not|don|avoid|no|use|prefer|npm|pnpm|yarn|bun|pip|poetry|uv|pdm|jest|vitest|mocha|indent|quotes|required|mandatory|forbidden|banned|prohibited|formatting|style)/i;
const LEADING_FILLER = /^(?:[^\w`]+|(?:important|note|rule|critical|warning|please|you|we|i)\b[:!]?\s*)+/i;
const BAN = /^(?:never|do not|don['’]?t|must not|must never|should not|should never|avoid|no)\s+/i;
const DEMAND = /^(?:always|must(?: always)?|should(?: always)?|(?=use |prefer ))\s*/i;
const SUBJECT_MUST = /^((?:[\w`.-]+ ){1,4}?)(?:must|should) (not |never )?(?:always )?(?:be )?/i;
const VERDICT = / (?:(?:is|are) )?(?:always )?(?:(required|mandatory)|forbidden|banned|prohibited|not allowed)$/i;
/** As in "Formatting: 2 spaces, semicolons, single quotes", where each item is a rule of its own. */
const STYLE_LIST = /^(?:code )?(?:formatting|style|indentation): /i;
const STYLE_CHOICE = /^(?:tabs|(?:[248]|two|four)[- ]spaces?|(?:single|double)[- ]quotes|semicolons|trailing commas)$/i;
const STYLE_SUBJECT = /\b(?:semicolons|trailing commas)\b/i;
const CONDITION = /\b(unless|except|if|when|only when|otherwise|either|or)\b/i;
const MAIN_CLAUSE_END =
  /[,—–]|:(?!\w)|(?<!\w)\(| - |(?<!must|should|do) (?:because|since|so|instead of|rather than|over|(?:and |but )?(?:not|never)) /i;
const NEGATIVE_HEADING = /\b(don['’]?ts?|not|never|avoid|anti-?patterns?|bad|wrong|mistakes?|forbidden|before)\b/i;
export const PROJECT_PART =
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

/** Reads "Semicolons required" and "Default exports are forbidden". */
function readVerdict(clause: string): Directive[] {
  const verdict = VERDICT.exec(clause);
  const subject = clause.slice(0, verdict?.index ?? 0);
  const { terms, negated } = summarizeTerms(subject);
  if (!verdict || terms.size === 0 || negated.size > 0 || /\b(?:not|never|no)\b|n['’]t\b|--/i.test(subject)) return [];
  return [
    { topic: topicKey(terms), choice: verdict[1] ? "always" : "never", mayDescribe: !STYLE_SUBJECT.test(subject) },
  ];
}

function splitIntoRules(text: string): string[] {
  if (!STYLE_LIST.test(text) || PROJECT_PART.test(text)) return text.split(/; /);
  const items = text.replace(STYLE_LIST, "").replace(/\.$/, "").split(/[,;] /);
  return items.map((item) => (STYLE_CHOICE.test(item) ? `Use ${item}` : item));
}

function readAlwaysOrNever(clause: string): Directive[] {
  const [ban, demand, subjectMust] = [BAN.exec(clause), DEMAND.exec(clause), SUBJECT_MUST.exec(clause)];
  const keyword = ban ?? demand ?? subjectMust;
  if (!keyword) return readVerdict(clause);
  const rest = (keyword === subjectMust ? `${subjectMust[1]} ` : "") + clause.slice(keyword[0].length);
  const terms = [...summarizeTerms(rest).terms];
  // An option such as `--comment` is not the same topic as the word "comment".
  if (terms.length === 0 || (terms.length === 1 && rest.includes("--"))) return [];
  if (/^no\s/i.test(clause))
    return [{ topic: topicKey(terms), choice: "never", mayDescribe: !STYLE_SUBJECT.test(rest) }];
  if (ban || (keyword === subjectMust && subjectMust[2])) return [{ topic: topicKey(terms), choice: "never" }];
  // "Never squash commits" contradicts "Always squash commits before merging". But "Never squash commits before
  // merging" is only an exception to "Always squash commits".
  const prefixes = /^always/i.test(clause) ? terms.slice(2, 12).map((_, i) => topicKey(terms.slice(0, i + 2))) : [];
  return [{ topic: topicKey(terms), choice: "always", broaderTopics: prefixes }];
}

export function readDirectives({ text, heading, intro }: Sentence): Directive[] {
  if (text.length > 400 || !MAY_BE_DIRECTIVE.test(text) || CONDITION.test(text)) return [];
  // "Never write:" and "Always write:" only introduce what they are about.
  if (text.endsWith(":")) return [];
  const listIntro = intro.trim().replaceAll("*", "").endsWith(":") ? intro : "";
  const part = PROJECT_PART.exec(`${listIntro} ${heading}`)?.[0].toLowerCase() ?? "";
  const directives = splitIntoRules(text).flatMap((whole) => {
    const sentence = whole.replace(LEADING_FILLER, "").replace(/[.!]$/, "");
    if (!BAN.test(sentence) && !/^always/i.test(sentence) && NEGATIVE_HEADING.test(listIntro || heading)) return [];
    const [clause = ""] = sentence.split(MAIN_CLAUSE_END, 1);
    const [choice = ""] = sentence.replace(":", " ").split(MAIN_CLAUSE_END, 1);
    return [...readAlwaysOrNever(clause), ...readChoices(choice)];
  });
  return directives.map(({ topic, broaderTopics = [], ...rest }) => ({
    ...rest,
    topic: `${part}\0${topic}`,
    broaderTopics: broaderTopics.map((broader) => `${part}\0${broader}`),
  }));
}
