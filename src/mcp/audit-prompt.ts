// Quotes what the `audit` prompt hands to an agent: the evidence on each note, and the most similar pairs.
import { quoteLines } from "../context/quote-for-model.ts";
import type { AuditedNote } from "../index.ts";
import { maskSecrets } from "../secrets/index.ts";
import { clip, count, formatDay, withCommas } from "../system/format.ts";
import { isNotUtf8 } from "../system/utf8.ts";

const MAX_EVIDENCE_CHARS = 24_000;
const MAX_PAIRS = 12;

const isReadable = ({ path, description, reason }: AuditedNote): boolean => !isNotUtf8(path, description + reason);

/** Text is masked before it is cut, because part of a secret would not be recognized. */
const maskAndClip = async (text: string, max: number): Promise<string> => clip(await maskSecrets(text), max);

function describeUse({ usage }: AuditedNote): string {
  if (!usage) return "use not checked";
  if (!usage.lastUsed) return "never recalled or opened";
  return `recalled ${usage.recalled}, opened ${usage.opened}, last on ${formatDay(usage.lastUsed)}`;
}

async function describe(note: AuditedNote): Promise<string> {
  const { name, type, modified, verdict, reason, description } = note;
  const heading = `${verdict} ${await maskAndClip(name, 200)}`;
  if (!isReadable(note)) return `${heading}: not UTF-8 text`;
  const facts = `${type ?? "no type"}; written ${formatDay(modified)}; ${describeUse(note)}`;
  return `${heading} (${facts}): ${await maskAndClip(description, 200)} [${await maskAndClip(reason, 500)}]`;
}

/** Notes that need attention come first, then those that name what was not found, and then those whose files changed most. */
export async function quoteEvidence(notes: AuditedNote[]): Promise<string> {
  const ranked = notes.map((note) => {
    const { symbols, changes } = note.evidence;
    const commits = (changes ?? []).reduce((sum, one) => sum + one.commits, 0);
    const hasUnknown = symbols.some(({ status }) => status === "unknown");
    return { note, group: note.verdict !== "KEEP" ? 0 : hasUnknown ? 1 : 2, commits };
  });
  const rows: string[] = [];
  let room = MAX_EVIDENCE_CHARS;
  for (const { note } of ranked.sort((a, b) => a.group - b.group || b.commits - a.commits)) {
    const row = quoteLines(await describe(note));
    room -= row.length + 1;
    if (room < 0) break;
    rows.push(row);
  }
  const more = notes.length - rows.length;
  const rest = more > 0 ? `\n\n${withCommas(more)} more did not fit. \`carryover audit --all\` lists every note.` : "";
  return `Verdicts on my ${count(notes.length, "note")}, each with its evidence in brackets:\n${rows.join("\n")}${rest}`;
}

/** Returns "" if no two notes are alike. Duplicates are left out, because they have their verdict already. */
export async function quoteSimilarPairs(notes: AuditedNote[]): Promise<string> {
  const byName = new Map(notes.filter(isReadable).map((note) => [note.name, note]));
  const pairs = new Map<string, AuditedNote[]>();
  const score = ({ similar }: AuditedNote): number => similar?.similarity ?? 0;
  for (const note of [...byName.values()].sort((a, b) => score(b) - score(a))) {
    const other = note.similar && byName.get(note.similar.name);
    if (other && !(note.twin && other.twin) && pairs.size < MAX_PAIRS)
      pairs.set([note.name, other.name].sort().join("\0"), note.name < other.name ? [note, other] : [other, note]);
  }
  const quote = async ({ name, description }: AuditedNote) =>
    quoteLines(await maskAndClip(`${name}: ${description}`, 250));
  const quoted = await Promise.all(
    [...pairs.values()].map(async (pair) => (await Promise.all(pair.map(quote))).join("\n")),
  );
  return quoted.length > 0 ? `The pairs of notes that share the most words:\n\n${quoted.join("\n\n")}` : "";
}
