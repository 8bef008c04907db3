const K1 = 1.2;
const B = 0.75;
/** What the user said, and a note's description, say more of a text's subject than the rest does. */
const PROMINENT = 1.5;

/** Inverse document frequency, in the form that stays positive for a term that most documents hold. */
export const rarity = (holders: number, all: number): number => Math.log(1 + (all - holders + 0.5) / (holders + 0.5));

/** From 0 to 1: each further occurrence adds less, and a long text needs more of them. */
export const saturate = (count: number, relativeLength: number): number =>
  count / (count + K1 * (1 - B + B * relativeLength));

export const weightAt = (place: number): number => (place & 1 ? PROMINENT : 1);
