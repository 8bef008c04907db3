// Merges two versions of one note. A `head` is a note's front matter, including its `---` lines.
import { deriveDescription, formatYamlValue } from "../../notes/format.ts";
import { splitNote } from "../../notes/split.ts";
import { mergeBodies } from "./body.ts";
import { mapSides, matchLineEnds, mergeLines, type Sides, toLf, unionLines } from "./lines.ts";

/** These fields only record when and where a note was written, so they never cause a conflict. */
const METADATA_FIELDS = [/(?<=^[ \t]*modified:).*/m, /(?<=^[ \t]*originSessionId:).*/m];
const DESCRIPTION = /(?<=^description: ).*/m;

const readValue = (head: string, field: RegExp): string => field.exec(head)?.[0] ?? "";
const replaceValue = (head: string, field: RegExp, value: string): string => head.replace(field, () => value);

/** Returns the side that contains all the lines of the other, if there is one. */
async function pickSuperset({ ours, theirs }: Sides): Promise<string | undefined> {
  const both = await unionLines(theirs, ours);
  return both === ours || both === theirs ? both : undefined;
}

function mergeFrontMatter({ base, ours, theirs }: Sides, bodies: Sides): Promise<string | undefined> {
  for (const field of METADATA_FIELDS) {
    const [a, b] = [readValue(ours, field), readValue(theirs, field)];
    const parseTime = (value: string): number => Date.parse(value.replace(/["']/g, "").trim());
    const latest = parseTime(a) > parseTime(b) ? a : b || a;
    [ours, theirs] = [replaceValue(ours, field, latest), replaceValue(theirs, field, latest)];
  }
  // If one description only repeats the start of its body, use the other one, since the body is merged anyway.
  const [original, our, their] = [base, ours, theirs].map((head) => readValue(head, DESCRIPTION));
  if (our && their && our !== original && their !== original) {
    if (our === formatYamlValue(deriveDescription(bodies.ours))) ours = replaceValue(ours, DESCRIPTION, their);
    else if (their === formatYamlValue(deriveDescription(bodies.theirs)))
      theirs = replaceValue(theirs, DESCRIPTION, our);
  }
  return mergeLines({ base, ours, theirs }, async (region) => (region.base ? undefined : pickSuperset(region)));
}

/** Returns undefined on a conflict. Without a `base`, it is a conflict if each side has a line that the other lacks. */
export async function mergeNote(base: string | undefined, ours: string, theirs: string): Promise<string | undefined> {
  const parts = mapSides({ base: base ?? "", ours, theirs }, (text) => splitNote(toLf(text)));
  const heads = mapSides(parts, ({ opening, yaml = "", closing }) => opening + yaml + closing);
  const bodies = mapSides(parts, ({ body }) => body);
  const body = await mergeBodies(bodies, async (region) => {
    if (region.base) return undefined;
    return (await pickSuperset(region)) ?? (base === undefined ? undefined : region.theirs + region.ours);
  });
  const head = await mergeFrontMatter(heads, bodies);
  if (body === undefined || head === undefined) return undefined;
  return head + body === toLf(theirs) ? theirs : matchLineEnds(ours, head + body);
}
