import { saturate, weightAt } from "./bm25.ts";
import type { Clue } from "./evidence.ts";
import type { Sized } from "./text-index.ts";

/** What a word in the passage before or after counts for. An answer seldom repeats its question. */
const NEIGHBOUR = 0.5;

interface Scored {
  start: number;
  length: number;
  alone: number;
  /** With its neighbours. */
  around: number;
}

/**
 * What a document's passages add to its score, and where those that match start, best first.
 * Each clue's `weight` is its share of the query.
 */
export function rankPassages(doc: Sized, starts: number[], clues: Clue[], usualLength: number) {
  const lengthOf = (i: number): number =>
    i < 0 ? 0 : ((starts[i + 1] ?? doc.length) - (starts[i] ?? doc.length)) / usualLength;
  const scored = new Map<number, Scored>();
  const counted = clues.flatMap(({ places, weight }) => {
    const own = places.get(doc.id);
    if (!own) return [];
    const counts = new Map<number, number>();
    let i = 0;
    for (const place of own) {
      while (i + 1 < starts.length && (starts[i + 1] as number) <= place >> 1) i++;
      counts.set(i, (counts.get(i) ?? 0) + weightAt(place));
      if (!scored.has(i)) scored.set(i, { start: starts[i] as number, length: lengthOf(i), alone: 0, around: 0 });
    }
    return [{ counts, weight }];
  });

  let [best, first, second] = [0, 0, 0];
  scored.forEach((passage, i) => {
    const length = (passage.length + NEIGHBOUR * (lengthOf(i - 1) + lengthOf(i + 1))) / (1 + 2 * NEIGHBOUR);
    for (const { counts, weight } of counted) {
      const own = counts.get(i) ?? 0;
      const beside = (counts.get(i - 1) ?? 0) + (counts.get(i + 1) ?? 0);
      passage.alone += weight * saturate(own, passage.length);
      passage.around += weight * saturate(own + NEIGHBOUR * beside, length);
    }
    best = Math.max(best, passage.around);
    second = Math.max(second, Math.min(first, passage.alone));
    first = Math.max(first, passage.alone);
  });
  // Of two passages that match alike, the longer tells more.
  const worth = ({ alone, around, length }: Scored): number => (alone + around) * Math.cbrt(length);
  const order = (): number[] => [...scored.values()].sort((a, b) => worth(b) - worth(a)).map(({ start }) => start);
  // A second passage shows that the subject was more than a mention.
  return { score: best + second / 2, passages: order };
}
