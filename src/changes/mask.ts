// The history stores no secrets. They are masked line by line, so a masked text keeps its line numbers.
import { splitLines } from "../markdown/lines.ts";
import { MASK } from "../secrets/span.ts";
import { SECRET_RULES_VERSION } from "../secrets/version.ts";
import { escapeRegExp } from "../system/format.ts";
import { findSecretWordsInNames, maskUnusedNameWords } from "./mask-names.ts";
import { findSecretsCached } from "./scan.ts";
import type { Change, Hunk, Store } from "./store.ts";

/** A shorter value may also be an ordinary word, so it is masked only where the rules find it. */
const MIN_REPEATED_LENGTH = 8;

const LINE_TEXT = /[^\r\n]+/g;

/** Matches each line of the secrets wherever it is repeated, such as in a title that lacks the word "password". */
function buildRepeatPattern(secrets: string[]): RegExp | undefined {
  const lines = new Set(secrets.flatMap((secret) => secret.match(LINE_TEXT) ?? []).map((line) => line.trim()));
  const sources = [...lines]
    .filter((line) => line.length >= MIN_REPEATED_LENGTH && !line.includes(MASK))
    .sort((a, b) => b.length - a.length)
    .map((line) => escapeRegExp(line.slice(0, 4000)));
  return sources.length > 0 ? new RegExp(sources.join("|"), "g") : undefined;
}

/** Masks each line of each secret. A value that is a secret in one of the texts is masked in all of them. */
export async function maskTogether(texts: string[]): Promise<string[]> {
  const secrets: string[] = [];
  const masked: string[] = [];
  for (const text of texts) {
    let [result, from] = ["", 0];
    for (const { range } of await findSecretsCached(text)) {
      secrets.push(text.slice(...range));
      result += text.slice(from, range[0]) + text.slice(...range).replace(LINE_TEXT, MASK);
      from = range[1];
    }
    masked.push(result + text.slice(from));
  }
  const repeats = buildRepeatPattern(secrets);
  return repeats ? masked.map((text) => text.replace(repeats, MASK)) : masked;
}

export const maskLines = async (text: string): Promise<string> => (await maskTogether([text])).join("");

export const needsMasking = ({ maskedBy = 1 }: Pick<Change, "maskedBy">): boolean => maskedBy < SECRET_RULES_VERSION;

/**
 * Masks changes with the current rules. Some secrets are recognised only by nearby lines, which a hunk lacks, so a
 * value that is found in any of the changes or `context` texts is masked in all of them.
 */
export async function maskChanges(changes: Change[], context: string[] = []): Promise<Change[]> {
  if (!changes.some(needsMasking)) return changes;
  const masked = structuredClone(changes);
  const hunks = masked.filter(needsMasking).flatMap(({ files }) => files.flatMap((diff) => diff.hunks));
  const hunkTexts = ({ heading = "", above = "", removed, added }: Hunk): string[] => [
    heading,
    above,
    above + removed.join(""),
    above + added.join(""),
  ];
  const texts = await maskTogether([...hunks.flatMap(hunkTexts), ...context]);
  for (const [i, hunk] of hunks.entries()) {
    const [heading, above, removed = "", added = ""] = texts.slice(4 * i, 4 * i + 4);
    const hunkLines = (text: string): string[] => splitLines(text).slice(hunk.above ? 1 : 0);
    [hunk.removed, hunk.added] = [hunkLines(removed), hunkLines(added)];
    hunk.heading &&= heading;
    hunk.above &&= above;
  }
  const deleted = changes.flatMap(({ files }) => files.filter(({ kind }) => kind === "deleted"));
  const oldTexts = deleted.map(({ path, hunks }) => ({ path, text: hunks[0]?.removed.join("") ?? "" }));
  return maskUnusedNameWords(masked, await findSecretWordsInNames(oldTexts)).map((change) =>
    needsMasking(change) ? { ...change, maskedBy: SECRET_RULES_VERSION } : change,
  );
}

/**
 * Masks changes that were read from a store. If that finds a secret, an empty write makes the store mask its whole
 * history. That write may fail, because reading must also work when the store is busy or read-only.
 */
export async function maskStoredChanges(stored: Change[], write?: Store["write"]): Promise<Change[]> {
  const masked = await maskChanges(stored);
  const differs = ({ files }: Change, i: number): boolean => JSON.stringify(files) !== JSON.stringify(masked[i]?.files);
  if (masked !== stored && stored.some(differs)) await write?.(async () => {}, { wait: false }).catch(() => {});
  return masked;
}
