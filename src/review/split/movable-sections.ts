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
import { AREAS, FILE_TYPES, headingWords, isPlainWord, TESTS } from "./vocabulary.ts";

export interface MovableSection {
  heading: string;
  /** The whole section as it was written or, if some of it must stay, those of its subsections that need not. */
  texts: string[];
  isWhole: boolean;
  patterns: string[];
}

/** A smaller saving is not worth another file. */
const MIN_TOKENS = 50;
const RELATIVE_LINK = /(?:\]\(<?|\b(?:src|href)=["'])(?![a-z][a-z\d+.-]{0,20}:|\/)/i;
const DEFINED_LABEL = /^ {0,3}(\[[^[\]\n]{1,300}\]):/gm;

/** A section with neither code nor advice is a general description. */
const GIVES_DETAIL = /`|\b(?:use|prefer|keep|follow|always|never|must|should|avoid|do not|don['’]t)\b/i;

const wholeText = (section: Section): string =>
  withSubsections(section)
    .map(({ text }) => text)
    .join("");
const toAnchor = (heading: string): string => heading.toLowerCase().replace(/[^\p{L}\d]/gu, "");

/** Whether a subheading names another part of the project, or another language, than the heading above it. */
function changesSubject(subheading: string, heading: string, { kind, patterns }: Subject): boolean {
  const [known, extensions] = [headingWords(heading), patterns.join().split(/\W/)];
  const isOther = (word: string): boolean =>
    AREAS.has(word) ||
    (kind === "type" &&
      FILE_TYPES.get(word)
        ?.slice(0, 2)
        .every((one) => !extensions.includes(one)) === true);
  return kind !== "tests" && headingWords(subheading).some((word) => !known.includes(word) && isOther(word));
}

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

  async function canMove(parts: Section[], subject: Subject, heading: string): Promise<boolean> {
    if (parts.some((part) => changesSubject(part.heading, heading, subject))) return false;
    for (const part of parts) if ((await mustStay(part, subject, list)) || (await dependsOnPlace(part))) return false;
    return true;
  }

  async function canMoveWhole(section: Section, subject: Subject, heading: string): Promise<boolean> {
    // An underlined heading after the gap would join a paragraph that ends just before it.
    const next = lines[section.line - 1 + splitLines(wholeText(section)).length] ?? "";
    if (lines[section.line - 2]?.trim() && /^[^#]/.test(next)) return false;
    return canMove(withSubsections(section), subject, heading);
  }

  /**
   * Returns the section if it can move as a whole, and otherwise those of its subsections that can. Deeper ones stay,
   * since in the new file they would come under another heading than their own.
   */
  async function findParts(section: Section, subject: Subject): Promise<Section[]> {
    const { heading, children } = section;
    if (await canMoveWhole(section, subject, heading)) return [section];
    if (!(await canMove([{ ...section, text: heading, blocks: [] }], subject, heading))) return [];
    const allowed = await Promise.all(children.map((child) => canMoveWhole(child, subject, heading)));
    return children.filter((_, i) => allowed[i]);
  }

  async function visit(section: Section): Promise<void> {
    const { heading, children } = section;
    const subject = await findSubject(section, list);
    if (subject) {
      const parts = await findParts(section, subject);
      const texts = parts.map(wholeText);
      if (estimateTokens(texts.join("")) >= MIN_TOKENS && GIVES_DETAIL.test(texts.join("")))
        movable.push({ heading, texts, isWhole: parts[0] === section, patterns: subject.patterns });
      return;
    }
    // Below a heading such as "Translations", "Frontend" is not about the whole frontend.
    const topics = headingWords(heading).filter((word) => !isPlainWord(word) && word !== "overview");
    const isTestWord = (word: string): boolean => TESTS.has(word);
    for (const child of children)
      if (topics.length === 0 || (topics.every(isTestWord) && headingWords(child.heading).some(isTestWord)))
        await visit(child);
  }

  const top = sections.filter(({ level, parent }) => level > 0 && !parent);
  // The title of a CLAUDE.md names the project, whereas that of a rule names its topic.
  const [title] = top[0]?.level === 1 && !document.file.rule ? top : [];
  for (const section of top.flatMap((one) => (one === title ? one.children : one))) await visit(section);
  return movable;
}
