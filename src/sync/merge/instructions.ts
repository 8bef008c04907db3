// Merges two versions of an instruction file. A conflict copy would not load, so both texts stay in the file.
import { withLineFeeds } from "../../markdown/lines.ts";
import { splitNote } from "../../notes/split.ts";
import { mergeBodies } from "./body.ts";
import { keepBoth } from "./keep-both.ts";
import { mapSides, matchLineEnds, toLf } from "./lines.ts";
import { mergeRuleFields } from "./rule-fields.ts";

/** An undefined text means that the file does not exist. An edit wins over a deletion. */
export async function mergeInstructions(base?: string, ours?: string, theirs?: string) {
  if (ours === base || ours === theirs) return { text: theirs };
  if (theirs === base) return { text: ours };
  if (ours === undefined || theirs === undefined) return { text: ours ?? theirs };
  const plain = mapSides({ base: base ?? "", ours, theirs }, (text) => toLf(withLineFeeds(text)));
  if (plain.ours === plain.theirs || !plain.ours.trim()) return { text: theirs };
  const parts = mapSides(plain, splitNote);
  const fields = mergeRuleFields(
    mapSides(parts, ({ yaml = "" }) => yaml),
    base !== undefined,
  );
  let isConflict = fields.isConflict || (base === undefined && plain.theirs.trim() !== "");
  const body = await mergeBodies(
    mapSides(parts, (part) => part.body),
    (region) => {
      isConflict ||= region.base !== "";
      return keepBoth(region.theirs, region.ours);
    },
  );
  const head = fields.yaml && `---\n${fields.yaml}${parts.theirs.closing || parts.ours.closing}`;
  return { text: head + body === plain.theirs ? theirs : matchLineEnds(ours, head + body), isConflict };
}
