import { type Block, lexBlocks } from "./blocks.ts";
import { splitFrontMatter } from "./front-matter.ts";
import { countLineEnds, joinForParsing, lineFinder, splitLines } from "./lines.ts";

/** A heading and the text below it. The text before the first heading is a section with level 0 and no heading. */
export interface Section {
  heading: string;
  level: number;
  /** The line on which it starts, counted from 1. */
  line: number;
  /** The text as it was written, from the heading up to the next heading of any level. */
  text: string;
  /** The top-level blocks of that text. */
  blocks: Block["token"][];
  parent?: Section;
  children: Section[];
}

/** Cuts the text after the front matter into sections, in order. A `#` in code, a list or a quotation starts none. */
export async function findSections(text: string): Promise<Section[]> {
  const { head, body } = splitFrontMatter(text);
  const lines = splitLines(body);
  const plain = joinForParsing(lines);
  // A text that is nested too deeply to parse has no headings.
  const { blocks } = await lexBlocks(plain).catch(() => ({ blocks: [] }));
  const [lineAt, headLines] = [lineFinder(plain), countLineEnds(head)];
  let last: Section = { heading: "", level: 0, line: headLines + 1, text: "", blocks: [], children: [] };
  const sections = [last];
  for (const { token, start } of blocks) {
    if (token.type === "heading") {
      let parent: Section | undefined = last.level > 0 ? last : undefined;
      while (parent && parent.level >= token.depth) parent = parent.parent;
      const line = headLines + lineAt(start);
      last = { heading: token.text, level: token.depth, line, text: "", blocks: [], parent, children: [] };
      parent?.children.push(last);
      sections.push(last);
    }
    last.blocks.push(token);
  }
  const indexOf = (section?: Section): number | undefined => section && section.line - headLines - 1;
  for (const [i, section] of sections.entries())
    section.text = lines.slice(indexOf(section), indexOf(sections[i + 1])).join("");
  return sections.filter((section) => section.text);
}

/** Lists a section and all the sections below it, in order. */
export const withSubsections = (section: Section): Section[] => [section, ...section.children.flatMap(withSubsections)];
