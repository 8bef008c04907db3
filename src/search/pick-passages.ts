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

/** Reading a turn unpacks its block, so each is read only when it is needed. */
function* readMatchingTurns(index: SessionTextIndex, { doc, passages }: Ranked<Source>): Generator<Turn, void> {
  let isEmpty = true;
  for (const start of passages().slice(0, CANDIDATES)) {
    const passage = index.passageAt(doc, start);
    if (passage.role === "heading") continue;
    isEmpty = false;
    yield passage;
  }
  const first = isEmpty && index.passageAt(doc, 0);
  if (first && first.role !== "heading") yield first;
}

/** A session can have several transcripts. The best turn of each comes before the second best of any. */
function* listBestTurns(index: SessionTextIndex, hits: Ranked<Source>[]): Generator<Turn> {
  const readers = hits.map((hit) => readMatchingTurns(index, hit));
  for (let round = 0; round < CANDIDATES; round++) {
    for (const reader of readers) {
      const { value } = reader.next();
      if (value) yield value;
    }
  }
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
