// Separates what a person typed in a message from the code, logs and quotations that they pasted into it.
import type { Turn } from "../../hosts/transcript.ts";
import { withLineFeeds } from "../../markdown/lines.ts";
import { uniqueBy } from "../../system/collections.ts";
import { splitSentences } from "../../text/sentences.ts";

/** The sentences of each line of prose. */
export type TypedLines = string[][];

/** In a message longer than this, only the first line is taken to be typed. The rest is probably pasted. */
const LONG_MESSAGE = 1500;
/** Nobody types this many characters twice in exactly the same words. */
const TEMPLATE_CHARS = 120;
/** A prompt that assigns the model a role, or hands it a plan, was prepared elsewhere. */
const PREPARED = /^\W{0,9}(?:You are an? |Your (?:task|job|role) is|Implement the following plan)/;
/** A heading, or a line that ends in a colon, introduces a document or something pasted. */
const START_OF_PASTE = /^#{1,6} |:$/m;
const LONGEST_SENTENCE = 400;
const FENCED = /(```|~~~)[\s\S]*?(?:\1|$)|<([a-z][\w-]*)>\n[\s\S]{0,2000}?<\/\2>/g;
const CODE_OR_LOG_LINE = new RegExp(
  [
    "^(?: {4}|\\t)(?!\\s*[-*] )|^\\s*(?:[>$#|@[{}<✗✖×⚠]|//|/\\*|at \\S+ \\()",
    "^\\W{0,80}(?:[\\w.-]+ ){0,3}(?:[\\w.]*(?:[Ee]rror|[Ww]arning|Exception)|[Ff]atal|panic|hint|help)(?: ?\\[?[A-Z]+\\d+\\]?)?:",
    "\\b(?:ERROR|WARN(?:ING)?|FAIL(?:ED)?|INFO|DEBUG|FATAL|DEPRECATED|ERR)\\b|\\b[A-Z]{1,5}\\d{3,5}\\b[:\\]]",
    "\\.\\w{1,5}(?::\\d+){1,2}:|\\d\\d:\\d\\d:\\d\\d|[;{]$",
  ].join("|"),
);
/** Matches quotations that are long enough to contain someone else's instruction. */
const QUOTATION = /["“][^"”\n]{40,400}["”]|\b(?:says|said|reads|prints|printed|shows):.*/g;

export const isOwnMessage = ({ role, subagent, text }: Turn): boolean =>
  role === "user" && !subagent && !PREPARED.test(text);

export function readTypedLines(message: string): TypedLines {
  const prose = withLineFeeds(message.replace(FENCED, "").replaceAll("’", "'"));
  const [typed = ""] = prose.split(START_OF_PASTE, 1);
  return typed.split("\n", typed.length > LONG_MESSAGE ? 1 : undefined).flatMap((line) => {
    if (CODE_OR_LOG_LINE.test(line.slice(0, LONGEST_SENTENCE))) return [];
    const bare = line.replace(/^\s*(?:[-*•]|\d+[.)])\s+/, "").replace(QUOTATION, "");
    const sentences = splitSentences(bare.slice(0, LONG_MESSAGE)).map((sentence) => sentence.trim());
    return [sentences.filter((sentence) => sentence && sentence.length <= LONGEST_SENTENCE)];
  });
}

/** Returns each message once, oldest first. Messages made from a template are left out. */
export function selectTyped<T extends { uuid: string; time: number; lines: TypedLines }>(all: T[]): T[] {
  // A resumed or forked session repeats the messages of the one that it came from.
  const messages = uniqueBy(all, (one) => one.uuid + one.lines.join());
  const [seen, repeated] = [new Set<string>(), new Set<string>()];
  const sentences = messages.map(({ lines }) => lines.flat());
  for (const some of sentences) for (const sentence of some) (seen.has(sentence) ? repeated : seen).add(sentence);
  return messages
    .filter((_, at) => (sentences[at] ?? []).filter((one) => repeated.has(one)).join(" ").length < TEMPLATE_CHARS)
    .sort((a, b) => a.time - b.time);
}
