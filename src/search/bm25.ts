const K1 = 1.2;
const B = 0.75;
/** Prominent passages, such as the user's turns and a note's description, say the most about a text's subject. */
const PROMINENT_WEIGHT = 1.5;

/** Inverse document frequency, in the form that stays positive for a term that most documents contain. */
export const idf = (matching: number, all: number): number => Math.log(1 + (all - matching + 0.5) / (matching + 0.5));

/** Maps a term's count to between 0 and 1: each further occurrence adds less, and a long text needs more of them. */
export const saturate = (count: number, relativeLength: number): number =>
  count / (count + K1 * (1 - B + B * relativeLength));

/** How much one occurrence counts. See `Postings` for how it is encoded. */
export const occurrenceWeight = (occurrence: number): number => (occurrence & 1 ? PROMINENT_WEIGHT : 1);
