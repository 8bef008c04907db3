// Separates what a person typed in a message from the code, logs and quotations that they pasted into it.
import { splitSentences } from "../../text/sentences.ts";

/** In a message longer than this, only the first and last lines are taken to be typed. The rest is probably pasted. */
const LONG_MESSAGE = 1500;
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

/** Returns the sentences of each line of prose. */
export function splitProse(text: string): string[][] {
  const lines = text.replace(FENCED, "").replaceAll("’", "'").split(/\r?\n/);
  return lines.flatMap((line) => {
    if (CODE_OR_LOG_LINE.test(line.slice(0, LONGEST_SENTENCE))) return [];
    const bare = line.replace(/^\s*(?:[-*•]|\d+[.)])\s+/, "").replace(QUOTATION, "");
    const sentences = splitSentences(bare).map((sentence) => sentence.trim());
    return [sentences.filter((sentence) => sentence && sentence.length <= LONGEST_SENTENCE)];
  });
}

export function readTypedSentences(message: string): string[][] {
  // A prompt that assigns the model a role usually comes from a script's template.
  if (/^\W*(?:You are an? |Your (?:task|job|role) is|Implement the following plan)/.test(message)) return [];
  if (message.length <= LONG_MESSAGE) return splitProse(message);
  const lines = splitProse(message).filter((line) => line.length > 0);
  return lines.filter((_, i) => i === 0 || i === lines.length - 1);
}
