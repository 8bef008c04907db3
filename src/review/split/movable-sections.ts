// Chooses the sections of one file that can move into a path rule. Each is judged apart from the others, so moving one
// never takes another out of the queue.
import path from "node:path";
import type { InstructionDocument } from "../../doctor/document.ts";
import { resolveImports } from "../../instructions/imports.ts";
import { splitLines } from "../../markdown/lines.ts";
import { parseLoadedText } from "../../markdown/loaded-text.ts";
import { findSections, type Section, withSubsections } from "../../markdown/sections.ts";
import { estimateTokens } from "../../markdown/tokens.ts";
import { withoutCodeSpans } from "../../text/code-spans.ts";
import type { FileList } from "./file-list.ts";
import { mustStay } from "./must-stay.ts";
import { findMarkedRegions } from "./regions.ts";
import { findSubject, type Subject } from "./subject.ts";
import { headingWords, isPlainWord, TESTS } from "./vocabulary.ts";

export interface MovableSection {
  /** The heading that names the subject, followed by the section's own if that is a subsection. */
  headings: string[];
  /** The section and its subsections, as they were written. */
  text: string;
  patterns: string[];
}

/** A smaller saving is not worth another file. */
const MIN_TOKENS = 50;
const RELATIVE_LINK = /(?:\]\(<?|\b(?:src|href)=["'])(?![a-z][a-z\d+.-]{0,20}:|\/)/i;
const DEFINED_LABEL = /^ {0,3}(\[[^[\]\n]{1,300}\]):/gm;

const toAnchor = (heading: string): string => heading.toLowerCase().replace(/[^\p{L}\d]/gu, "");

/** Returns a test of whether a section would mean something else in another file, or leave a broken link behind. */
function createPlaceTest({ text: whole, file }: InstructionDocument, rulesDir: string, home: string) {
  const isMarked = findMarkedRegions(whole);
  const labels = Array.from(whole.matchAll(DEFINED_LABEL), ([, label = ""]) => label.toLowerCase());
  const anchors = new Set(Array.from(whole.matchAll(/(?:\]\(|\.md|\]: )#([^\s)]+)/g), ([, id = ""]) => toAnchor(id)));
  return async ({ heading, text, line, blocks }: Section): Promise<boolean> => {
    const prose = blocks.flatMap(({ type, raw }) => (type === "code" ? [] : withoutCodeSpans(raw))).join("");
    const lowerCase = text.toLowerCase();
    if (isMarked(line) || anchors.has(toAnchor(heading)) || blocks.some(({ type }) => type === "html")) return true;
    if (RELATIVE_LINK.test(prose) || labels.some((label) => lowerCase.includes(label))) return true;
    // A rule's imports load at the start, and are looked up from the rule's folder.
    const loaded = await parseLoadedText(text);
    const imports = await Promise.all(
      [path.dirname(file.realPath), rulesDir].map((dir) => resolveImports(loaded, dir, home)),
    );
    return imports.flat().some(({ state }) => state !== "in-code");
  };
}

export async function findMovableSections(
  document: InstructionDocument,
  list: FileList,
  rulesDir: string,
  home: string,
): Promise<MovableSection[]> {
  const sections = await findSections(document.text);
  const lines = splitLines(document.text);
  const dependsOnPlace = createPlaceTest(document, rulesDir, home);
  const movable: MovableSection[] = [];

  async function canMove(parts: Section[], subject: Subject): Promise<boolean> {
    for (const part of parts) if ((await mustStay(part, subject, list)) || (await dependsOnPlace(part))) return false;
    return true;
  }

  async function visit(section: Section, inherited?: { subject: Subject; heading: string }): Promise<void> {
    const own = await findSubject(section, list);
    const subject = inherited?.subject ?? own;
    if (!subject) {
      // Below a heading such as "Translations", "Frontend" is not about the whole frontend.
      const topics = headingWords(section.heading).filter((word) => !isPlainWord(word) && word !== "overview");
      for (const child of section.children) {
        const isAboutTests =
          topics.every((word) => TESTS.has(word)) && headingWords(child.heading).some((word) => TESTS.has(word));
        if (topics.length === 0 || isAboutTests) await visit(child);
      }
      return;
    }
    const parts = withSubsections(section);
    const text = parts.map((part) => part.text).join("");
    if (await canMove(parts, subject)) {
      // An underlined heading after the gap would join a paragraph that ends just before it.
      const joinsNeighbours =
        lines[section.line - 2]?.trim() && /^[^#]/.test(lines[section.line - 1 + splitLines(text).length] ?? "");
      const headings = [...(inherited ? [inherited.heading] : []), section.heading];
      if (estimateTokens(text) >= MIN_TOKENS && !joinsNeighbours)
        movable.push({ headings, text, patterns: subject.patterns });
    } else if (await canMove([{ ...section, text: section.heading, blocks: [] }], subject)) {
      for (const child of section.children) await visit(child, inherited ?? { subject, heading: section.heading });
    }
  }

  const top = sections.filter(({ level, parent }) => level > 0 && !parent);
  // The title of a CLAUDE.md names the project, whereas that of a rule names its topic.
  const [title] = top[0]?.level === 1 && !document.file.rule ? top : [];
  for (const section of top.flatMap((one) => (one === title ? one.children : one))) await visit(section);
  // An empty CLAUDE.md would let an AGENTS.md load in its place.
  const moved = movable.reduce((sum, { text }) => sum + text.replace(/\s/g, "").length, 0);
  return moved < document.file.content.replace(/\s/g, "").length ? movable : movable.slice(1);
}
