// Combines two texts of an instruction file. Each line stays under its own heading, which may be "Always" or "Never".
import { diffLines } from "../../changes/diff.ts";
import { splitLines } from "../../markdown/lines.ts";
import { groupBy } from "../../system/collections.ts";

interface Section {
  /** The section's heading, after those of the sections that contain it. */
  key: string;
  /** The text before the first heading has level 0. */
  level: number;
  text: string;
  isOnlyOurs?: boolean;
}

/** Splits a text into lines with the blank lines after them. A whole code block or comment counts as one line. */
function splitUnits(text: string): string[] {
  const units: string[] = [];
  let closer: string | undefined;
  for (const line of splitLines(text)) {
    const trimmed = line.trim();
    units.push((closer || !trimmed ? (units.pop() ?? "") : "") + line);
    if (closer)
      closer = (closer === "-->" ? trimmed.includes(closer) : trimmed.startsWith(closer)) ? undefined : closer;
    else if (trimmed.startsWith("<!--")) closer = trimmed.includes("-->") ? undefined : "-->";
    else closer = /^(`{3,}(?![^`]*`)|~{3,})/.exec(trimmed)?.[0];
  }
  return units;
}

function splitSections(text: string): Section[] {
  let current: Section = { key: "", level: 0, text: "" };
  const [sections, headings]: [Section[], string[]] = [[current], []];
  for (const unit of splitUnits(text)) {
    const level = /^#{1,6}(?=\s)/.exec(unit)?.[0].length;
    if (level) {
      headings.length = level - 1;
      headings.push(unit.trimEnd());
      current = { key: headings.join("\n"), level, text: "" };
      sections.push(current);
    }
    current.text += unit;
  }
  return sections;
}

/** Like `unionLines`, but two unrelated texts are not interleaved just because both have blank lines and fences. */
export async function unionUnits(theirs: string, ours: string): Promise<string> {
  const [their, our] = [splitUnits(theirs), splitUnits(ours)];
  const keys = (units: string[]): string => units.map((unit) => `${JSON.stringify(unit.trimEnd())}\n`).join("");
  const merged = [...their];
  let growth = 0;
  for (const { line, removed, added } of await diffLines(keys(their), keys(our))) {
    const end = line - 1 - growth + removed.length;
    merged[end] = our.slice(line - 1, line - 1 + added.length).join("") + (their[end] ?? "");
    growth += added.length - removed.length;
  }
  const text = merged.join("");
  return theirs.endsWith("\n\n") && !text.endsWith("\n\n") ? `${text}\n` : text;
}

/** Sections with the same heading are combined. Our other sections go at the end of the section that contains them. */
export async function keepBoth(theirs: string, ours: string): Promise<string> {
  const merged = splitSections(theirs);
  const unmatched = groupBy(merged, ({ key }) => key);
  let at = 0;
  for (const section of splitSections(ours)) {
    const match = unmatched.get(section.key)?.shift();
    if (match) {
      match.text = await unionUnits(match.text, section.text);
      at = merged.indexOf(match);
      continue;
    }
    do at++;
    while ((merged[at]?.level ?? 0) >= section.level);
    merged.splice(at, 0, { ...section, isOnlyOurs: true });
  }
  const needsGap = (i: number): boolean =>
    merged[i]?.isOnlyOurs !== merged[i - 1]?.isOnlyOurs && /[^\n]\n$/.test(merged[i - 1]?.text ?? "");
  return merged.map(({ text }, i) => (needsGap(i) ? `\n${text}` : text)).join("");
}
