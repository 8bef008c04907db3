// Chooses the passages that are shown for a session that matches.
import type { Turn } from "../hosts/transcript.ts";
import { similarity } from "../text/similarity.ts";
import type { Source } from "../transcripts/source.ts";
import type { SessionTextIndex } from "./caches.ts";
import type { Excerpt } from "./excerpt.ts";
import { getSearchableText } from "./passages.ts";
import type { Ranked } from "./rank.ts";
import type { SessionHit } from "./types.ts";

const PASSAGES_PER_HIT = 3;
/** There are spares, since a title or a repetition is passed over. */
const CANDIDATES = 2 * PASSAGES_PER_HIT;
/** Excerpts that share this much of their words say the same, such as two drafts of a plan or a command run twice. */
const REPETITION = 0.9;

/** A session can have several transcripts. The best turn of each comes before the second best of any. */
function listBestTurns(index: SessionTextIndex, hits: Ranked<Source>[]): Turn[] {
  const candidates = hits.flatMap(({ doc, passages }) => {
    const turnsAt = (starts: number[]): Turn[] =>
      starts.map((start) => index.passageAt(doc, start)).filter((passage) => passage.role !== "heading");
    const turns = turnsAt(passages().slice(0, CANDIDATES));
    return (turns.length > 0 ? turns : turnsAt([0])).map((turn, order) => ({ turn, order }));
  });
  return candidates.sort((a, b) => a.order - b.order).map(({ turn }) => turn);
}

export function pickPassages(
  index: SessionTextIndex,
  hits: Ranked<Source>[],
  excerpt: (text: string) => Excerpt,
): SessionHit["passages"] {
  const picked: SessionHit["passages"] = [];
  const seen: Set<string>[] = [];
  for (const turn of listBestTurns(index, hits)) {
    const passage = { uuid: turn.uuid, role: turn.role, at: turn.at, ...excerpt(getSearchableText(turn)) };
    const words = new Set(passage.text.split(" "));
    if (seen.some((other) => similarity(words, other) >= REPETITION)) continue;
    seen.push(words);
    if (picked.push(passage) === PASSAGES_PER_HIT) break;
  }
  return picked;
}
