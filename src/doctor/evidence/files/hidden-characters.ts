// Finds characters that an agent reads and a person does not see.
import { isUtf16 } from "../../document.ts";

const FLAG_EMOJI = "\\u{1f3f4}[\\u{e0061}-\\u{e007a}\\u{e0030}-\\u{e0039}]{4,6}\\u{e007f}";
const CONTROLS = "\\0-\\x08\\x0e-\\x1f\\x7f";
const INVISIBLE = "\\u200b\\u2060-\\u2064\\u180e\\u3164\\ufeff\\u{e0000}-\\u{e007f}";
/** Emoji and many writing systems need one or two of these between their characters. */
const SHAPING = "\\u200c\\u200d\\ufe00-\\ufe0f\\u{e0100}-\\u{e01ef}";
const DIRECTION = "\\u200e\\u200f\\u202a-\\u202e\\u2066-\\u2069";
const RUN = new RegExp(`${FLAG_EMOJI}|[${CONTROLS}${INVISIBLE}${SHAPING}${DIRECTION}]+`, "gu");
const IS_SHAPING = new RegExp(`^[${SHAPING}]{1,2}$`, "u");
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const SCRIPT_WITHOUT_SPACES = /[\u0e00-\u109f\u1780-\u17ff]/;

function isHidden(run: string, at: number, text: string): boolean {
  const [before, after] = [text.charAt(at - 1), text.charAt(at + run.length)];
  if (run.startsWith("\u{1f3f4}") || (at === 0 && run === "\ufeff")) return false;
  if (IS_SHAPING.test(run)) return before < "\x80" && after < "\x80";
  if (run === "\u200b") return !SCRIPT_WITHOUT_SPACES.test(before);
  // An override displays letters out of order. The other direction marks are normal near right-to-left text.
  const isDirectionMark = /^[\u200e\u200f\u202a-\u202c\u2066-\u2069]{1,2}$/.test(run);
  return !isDirectionMark || !RIGHT_TO_LEFT.test(text.slice(Math.max(0, at - 200), at + 200));
}

/** Returns each run of hidden characters, with its offset as `index`. */
export const findHiddenRuns = (text: string): RegExpExecArray[] =>
  text.search(RUN) < 0 || isUtf16(text)
    ? []
    : [...text.matchAll(RUN)].filter((run) => isHidden(run[0], run.index, text));

/** Removes the hidden runs at the offsets that `isChosen` accepts. */
export const removeHiddenRuns = (text: string, isChosen: (offset: number) => boolean): string =>
  text.replace(RUN, (run, at) => (isChosen(at) && isHidden(run, at, text) ? "" : run));
