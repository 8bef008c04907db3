// Merges two versions of one note.
import { describe, splitNote, yamlValue } from "../../notes/format.ts";
import { mergeLines, plain, type Sides, savedLike, union } from "./lines.ts";

/** Fields that say when and where a note was written, which is nothing to disagree on. */
const STAMPS = [/(?<=^[ \t]*modified:).*/m, /(?<=^[ \t]*originSessionId:).*/m];
const DESCRIPTION = /(?<=^description: ).*/m;

const fieldOf = (head: string, field: RegExp): string => field.exec(head)?.[0] ?? "";
const withField = (head: string, field: RegExp, value: string): string => head.replace(field, () => value);

function partsOf(text: string): { head: string; body: string } {
  const { opening, yaml = "", closing, body } = splitNote(plain(text));
  return { head: opening + yaml + closing, body };
}

/** The side that has all the lines of the other. */
async function fuller({ ours, theirs }: Sides): Promise<string | undefined> {
  const both = await union(theirs, ours);
  return both === ours || both === theirs ? both : undefined;
}

function mergeHeads({ base, ours, theirs }: Sides, bodies: Sides): Promise<string | undefined> {
  for (const stamp of STAMPS) {
    const [a, b] = [fieldOf(ours, stamp), fieldOf(theirs, stamp)];
    const timeOf = (value: string): number => Date.parse(value.replace(/["']/g, "").trim());
    const latest = timeOf(a) > timeOf(b) ? a : b || a;
    [ours, theirs] = [withField(ours, stamp, latest), withField(theirs, stamp, latest)];
  }
  // A description that only repeats the start of its body gives way, since the body is merged.
  const [was, our, their] = [fieldOf(base, DESCRIPTION), fieldOf(ours, DESCRIPTION), fieldOf(theirs, DESCRIPTION)];
  if (our && their && our !== was && their !== was) {
    if (our === yamlValue(describe(bodies.ours))) ours = withField(ours, DESCRIPTION, their);
    else if (their === yamlValue(describe(bodies.theirs))) theirs = withField(theirs, DESCRIPTION, our);
  }
  return mergeLines({ base, ours, theirs }, async (stretch) => (stretch.base ? undefined : fuller(stretch)));
}

/** Undefined for a true conflict. With no `base`, that is whenever each has a line that the other lacks. */
export async function mergeNote(base: string | undefined, ours: string, theirs: string): Promise<string | undefined> {
  const [was, our, their] = [partsOf(base ?? ""), partsOf(ours), partsOf(theirs)];
  const bodies = { base: was.body, ours: our.body, theirs: their.body };
  const body = await mergeLines(bodies, async (stretch) => {
    if (stretch.base) return undefined;
    return (await fuller(stretch)) ?? (base === undefined ? undefined : stretch.theirs + stretch.ours);
  });
  const head = await mergeHeads({ base: was.head, ours: our.head, theirs: their.head }, bodies);
  if (body === undefined || head === undefined) return undefined;
  return head + body === plain(theirs) ? theirs : savedLike(ours, head + body);
}
