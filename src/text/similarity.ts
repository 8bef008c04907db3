/** Terms with their weights. In a set, every term has the weight 1. */
type Terms = Map<string, number> | Set<string>;

const weightIn = (terms: Terms, term: string): number =>
  terms instanceof Set ? Number(terms.has(term)) : (terms.get(term) ?? 0);

export function dotProduct(a: Terms, b: Terms): number {
  if (a.size > b.size) return dotProduct(b, a);
  let sum = 0;
  if (a instanceof Set) for (const term of a) sum += weightIn(b, term);
  else for (const [term, weight] of a) sum += weight * weightIn(b, term);
  return sum;
}

function squaredLength(terms: Terms): number {
  if (terms instanceof Set) return terms.size;
  let sum = 0;
  for (const weight of terms.values()) sum += weight * weight;
  return sum;
}

/**
 * The Dice coefficient of two texts, from 0 to 1. For sets it is the share of their terms that they have in common.
 * For weights that are scaled to length 1, it equals the cosine similarity.
 */
export const similarity = (a: Terms, b: Terms): number =>
  (2 * dotProduct(a, b)) / (squaredLength(a) + squaredLength(b) || 1);
