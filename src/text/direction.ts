// Finds texts that have the same words, but in which something goes the other way.

const WORD = "([\\w\\u00c0-\\u1fff]{1,80})";
const GAP = "[\\s`*]{0,4}";
/** Each pattern captures where something comes from, and where it goes. */
const FORWARDS = [
  new RegExp(`\\b${WORD}(?=${GAP}(?:[→⇒]|--?>|=>|-to-|\\s(?:to|before|over)\\s(?:the )?)${GAP}${WORD})`, "g"),
  new RegExp(`\\bfrom (?:the )?${GAP}${WORD}(?=[^.;,]{0,40}? (?:in)?to (?:the )?${GAP}${WORD})`, "g"),
];
const BACKWARDS = new RegExp(`\\b${WORD}(?=${GAP}(?:[←⇐]|<--?(?!>)|\\safter\\s(?:the )?)${GAP}${WORD})`, "g");

function readDirections(written: string): Set<string> {
  const text = written.toLowerCase();
  const forwards = FORWARDS.flatMap((pattern) => Array.from(text.matchAll(pattern), ([, from, to]) => `${from} ${to}`));
  return new Set([...forwards, ...Array.from(text.matchAll(BACKWARDS), ([, to, from]) => `${from} ${to}`)]);
}

/** Whether one text has "A → B", "from A to B" or "A before B" where the other has only the reverse. */
export function differInDirection(one: string, other: string): boolean {
  const [a, b] = [readDirections(one), readDirections(other)];
  return [...a].some((direction) => !b.has(direction) && b.has(direction.split(" ").reverse().join(" ")));
}
