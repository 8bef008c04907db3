// Finds and masks secrets. Rules that know the exact bounds of a secret run first, and guesses fill the gaps.
import { findAssignedValues } from "./assigned-values.ts";
import { findKeywords } from "./keywords.ts";
import { findNearbyValues } from "./nearby-values.ts";
import { findByPatterns } from "./patterns.ts";
import { findPrivateKeys } from "./private-keys.ts";
import { MASK, type Span } from "./span.ts";
import { mayContainToken } from "./tokens.ts";

export { MASK };

export interface Secret extends Span {
  /** Counted from 1. */
  line: number;
}

const MAX_ROUNDS = 8;
/** How each token that secretlint knows begins. Without one of these, the library is neither loaded nor run. */
const TOKEN_START =
  /gh[pousr]_|github_pat_|npm_\w{36}|xox[bpaor]-|xapp-|hooks\.slack|T3BlbkFJ|sk-ant-|lin_api_|SG\.|shp(?:pa|ca|at|ss)_|ops_ey|gsk_|hf_|ntn_|glpat-|gl(?:c|sa)_|hv[sbr]\.|vc[piark]_|dapi[\da-f]|dckr_pat_|figd_/;

/** Sorts spans and joins those that overlap. If two start together, the earlier one in the list gives the kind. */
function mergeSpans(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.sort((a, b) => a.range[0] - b.range[0])) {
    const last = result.at(-1)?.range;
    if (last && span.range[0] < last[1]) last[1] = Math.max(last[1], span.range[1]);
    else result.push(span);
  }
  return result;
}

/** Drops each guess that overlaps a known span, whose bounds are more exact. Both lists must be sorted. */
function dropOverlapping(known: Span[], guesses: Span[]): Span[] {
  let next = 0;
  return guesses.filter(({ range }) => {
    while ((known[next]?.range[1] ?? Infinity) <= range[0]) next++;
    return (known[next]?.range[0] ?? Infinity) >= range[1];
  });
}

async function scan(text: string): Promise<Span[]> {
  const needsSecretlint = mayContainToken(text) && TOKEN_START.test(text);
  const tokens = needsSecretlint ? await (await import("./secretlint.ts")).findBySecretlint(text) : [];
  const keywords = findKeywords(text);
  const assigned = findAssignedValues(text, keywords);
  const exact = mergeSpans([...tokens, ...findPrivateKeys(text), ...findByPatterns(text), ...assigned]);
  return mergeSpans([...exact, ...dropOverlapping(exact, findNearbyValues(text, keywords))]);
}

function applyMasks(text: string, spans: Span[]): string {
  let [masked, from] = ["", 0];
  for (const { range } of spans) {
    masked += text.slice(from, range[0]) + MASK;
    from = range[1];
  }
  return masked + text.slice(from);
}

/** Converts `spans` that were found in the masked text to offsets in the original text. */
function toOriginalOffsets(spans: Span[], masks: Span[]): Span[] {
  let [next, shift] = [0, 0];
  const original = (offset: number): number => {
    for (let mask = masks[next]; mask && mask.range[0] < offset + shift; mask = masks[++next])
      shift += mask.range[1] - mask.range[0] - MASK.length;
    return offset + shift;
  };
  return spans.map(({ kind, range }) => ({ kind, range: [original(range[0]), original(range[1])] }));
}

/** Scans with and without NULs. They may separate fields, but a printed UTF-16 file has one beside each letter. */
async function scanAcrossNuls(text: string): Promise<Span[]> {
  if (!text.includes("\0")) return scan(text);
  let [at, letters] = [0, 0];
  const findOffset = (letter: number): number => {
    for (; letters < letter || text[at] === "\0"; at++) if (text[at] !== "\0") letters++;
    return at;
  };
  const withoutNuls = (await scan(text.replaceAll("\0", ""))).map(
    ({ kind, range }): Span => ({ kind, range: [findOffset(range[0]), findOffset(range[1] - 1) + 1] }),
  );
  const plain = await scan(text);
  return mergeSpans([...plain, ...dropOverlapping(plain, withoutNuls)]);
}

/** Returns the secrets in `text`, in order and without overlaps. */
export async function findSecrets(text: string): Promise<Secret[]> {
  let spans = await scanAcrossNuls(text);
  // A mask can bring another value close enough to a keyword. Scan again, so that masking twice changes nothing.
  for (let round = 1, more = spans; more.length > 0 && round < MAX_ROUNDS; round++) {
    more = await scanAcrossNuls(applyMasks(text, spans));
    spans = mergeSpans([...spans, ...toOriginalOffsets(more, spans)]);
  }
  let [line, lineEnd] = [1, spans.length > 0 ? text.indexOf("\n") : -1];
  return spans.map((span) => {
    for (; lineEnd >= 0 && lineEnd < span.range[0]; line++) lineEnd = text.indexOf("\n", lineEnd + 1);
    return { ...span, line };
  });
}

/** Replaces each secret with `MASK`. Mask a text before clipping it, because half a token is not recognised. */
export const maskSecrets = async (text: string): Promise<string> => applyMasks(text, await findSecrets(text));
