// Measures what each heading costs in the files that load at the start.
import { MAX_FILE_BYTES } from "../instructions/read-file.ts";
import type { LoadedFile } from "../instructions/types.ts";
import { findSections, type Section, withSubsections } from "../markdown/sections.ts";
import { estimateFractionalTokens } from "../markdown/tokens.ts";
import { maskSecrets } from "../secrets/index.ts";
import { groupBy } from "../system/collections.ts";
import { tryOrUndefined } from "../system/errors.ts";
import { readText } from "../system/files.ts";

export interface SectionSize {
  path: string;
  /** It is "" for the text before a file's first heading, whose level is 0. */
  heading: string;
  level: number;
  /** The heading's line in the file. It is missing if the text does not come straight from a file on disk. */
  line?: number;
  /** The tokens up to the next heading of any level. A file's sections add up to the file's tokens. */
  tokens: number;
  /** The same, with the tokens of its subsections. */
  totalTokens: number;
}

const headingKey = ({ level, heading }: Section): string => `${level} ${heading}`;

async function measureFile({ path, content }: LoadedFile): Promise<SectionSize[]> {
  // A blank first line keeps a loaded text that starts with `---` from being taken for front matter.
  const sections = await findSections(`\n${content}`);
  if (sections[0]) sections[0].text = sections[0].text.slice(1);
  // Comments and front matter do not load, so the line numbers have to come from the file itself.
  const onDisk = groupBy(await findSections(tryOrUndefined(() => readText(path, MAX_FILE_BYTES)) ?? ""), headingKey);
  for (const same of onDisk.values()) same.reverse();
  const tokens = new Map<Section, number>();
  let sum = 0;
  for (const section of sections) {
    const before = Math.ceil(sum);
    sum += estimateFractionalTokens(section.text);
    tokens.set(section, Math.ceil(sum) - before);
  }
  const sizes: SectionSize[] = [];
  for (const section of sections.filter(({ text }) => text)) {
    const line = onDisk.get(headingKey(section))?.pop()?.line;
    sizes.push({
      path,
      heading: await maskSecrets(section.heading),
      level: section.level,
      ...(line && { line }),
      tokens: tokens.get(section) ?? 0,
      totalTokens: withSubsections(section).reduce((total, one) => total + (tokens.get(one) ?? 0), 0),
    });
  }
  return sizes;
}

export async function measureSections(files: LoadedFile[]): Promise<SectionSize[]> {
  return (await Promise.all(files.filter(({ when }) => when === "start").map(measureFile))).flat();
}
