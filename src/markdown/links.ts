// Finds links to local files line by line. Every save reads the index, and the Markdown parser is too slow to load.
import { tryOrUndefined } from "../system/errors.ts";
import { splitLines } from "./lines.ts";

export interface Link {
  /** In order, these are `[label](a.md)`, `[label][id]`, `[id]: a.md`, `[[a]]` (a link to `a.md`) and plain `a.md`. */
  form: "inline" | "reference" | "definition" | "wiki" | "bare";
  /** `start` and `end` are offsets in the line. */
  start: number;
  end: number;
  /** The text that replaces the link if it is removed. */
  label: string;
  /** A relative or absolute path, decoded and without its `#fragment`. */
  target: string;
  /** The text before and after the path. For a reference, it is the text of the equivalent inline link. */
  around: [string, string];
  /** The lower-case id of a reference or a definition. */
  id?: string;
}

export interface LinkedLine {
  /** The line, including its line end. */
  text: string;
  links: Link[];
  /** The line is in front matter, a comment or a code block. Only bare names in a code block count as links there. */
  ignored: boolean;
}

/** Maps each id to its definition, or to undefined if it does not point to a local file. */
export type LinkDefinitions = Map<string, Link | undefined>;

export interface LinkOptions {
  /** Also finds file names that are not written as links. */
  bareNames?: boolean;
  /** The definitions in the rest of the file, for when the text is only a part of it. */
  definitions?: LinkDefinitions;
}

const CODE_SPAN = /(?<!`)(`{1,3})(?!`).{1,1000}?(?<!`)\1(?!`)/g;
// A space inside the brackets marks a shell test, as in `[[ -n $CI ]]`. In a table, the pipe of an alias is escaped.
const WIKI = /\[\[(?=\S)([^[\]|#\\\n]{1,300})(?:#[^[\]|\\\n]{0,300})?(?:\\?\|([^[\]\n]{0,300}))?\]\](?!\()/;
const LABEL = /\[((?:\\.|[^\\[\]\n]|\[[^[\]\n]{0,300}\]){0,1000})\]/;
const DESTINATION = /\((<[^>\n]{1,1000}>[^)\n]{0,300}|(?:[^()\n]|\([^()\n]{0,300}\)){1,1000})\)/;
const INLINE_OR_WIKI = new RegExp(`(?<![\\\\!])(?:${WIKI.source}|${LABEL.source}${DESTINATION.source})`, "g");
const REFERENCE = new RegExp(`(?<![\\\\!])${LABEL.source}(?:\\[([^[\\]\\n]{0,300})\\])?(?!\\()`, "g");
const DEFINITION =
  /^(\uFEFF? {0,3}\[([^[\]^\n][^[\]\n]{0,300})\]:[ \t]{0,40})((?:<[^>\n]{1,1000}>|[^\s<]\S{0,1000})(?: {1,40}["'(][^\n]{0,300}["')])?)[ \t]{0,40}$/;
const WORD = /[^\s`'"()[\]*:,;|<>=—–→（）：，。]+/g;
const FENCE = /^\s{0,8}(`{3,}(?!`)(?!.*`)|~{3,})/;

const blank = (text: string): string => " ".repeat(text.length);
const normalizeId = (label: string): string => label.trim().replace(/\s+/g, " ").toLowerCase();

function readDestination(destination: string): Pick<Link, "target" | "around"> | undefined {
  const whole = /^<([^>]*)>/.exec(destination)?.[1] ?? destination.trim().split(/\s["']|(?<=\.md)\s\(/, 1)[0] ?? "";
  const [written = ""] = whole.trimEnd().split("#", 1);
  if (!written || /^([a-z][a-z\d+.-]+:|\/\/)/i.test(written)) return undefined;
  const at = destination.indexOf(written);
  const around: Link["around"] = [destination.slice(0, at), destination.slice(at + written.length)];
  return { target: tryOrUndefined(() => decodeURIComponent(written)) ?? written, around };
}

function parseDefinition(line: string): { id: string; link?: Link } | undefined {
  const [whole, head = "", label = "", destination = ""] =
    (line.includes("]:") && DEFINITION.exec(line.trimEnd())) || [];
  if (!whole) return undefined;
  const [id, found] = [normalizeId(label), readDestination(destination)];
  if (!found) return { id };
  const around: Link["around"] = [head + found.around[0], found.around[1]];
  return { id, link: { form: "definition", start: 0, end: whole.length, label: "", id, target: found.target, around } };
}

function inlineOrWikiLink(line: string, match: RegExpExecArray): Link | undefined {
  const { 0: whole, 1: name, 2: alias, 3: visibleLabel = "", 4: destination = "", index: start } = match;
  const end = start + whole.length;
  if (name) {
    const rest = line.slice(start + 2 + name.length, end);
    const label = (alias && rest.slice(-2 - alias.length, -2)) || name;
    return { form: "wiki", start, end, label, target: `${name.trim().replace(/\.md$/, "")}.md`, around: ["[[", rest] };
  }
  const [found, label] = [readDestination(destination), line.slice(start + 1, start + 1 + visibleLabel.length)];
  if (!found) return undefined;
  const around: Link["around"] = [`[${label}](${found.around[0]}`, `${found.around[1]})`];
  return { form: "inline", start, end, label, target: found.target, around };
}

function referenceLink(line: string, match: RegExpExecArray, definitions: LinkDefinitions): Link | undefined {
  const { 0: whole, 1: visibleLabel = "", 2: given, index: start } = match;
  const label = line.slice(start + 1, start + 1 + visibleLabel.length);
  const id = normalizeId(given || label);
  const definition = definitions.get(id);
  if (!definition) return undefined;
  const [head, tail] = definition.around;
  const around: Link["around"] = [`[${label}](${head.endsWith("<") ? "<" : ""}`, `${tail})`];
  return { form: "reference", start, end: start + whole.length, label, id, target: definition.target, around };
}

/** `text` is `line` with its other links blanked out. Backticks around a name count as part of the link. */
function findBareNames(line: string, text: string): Link[] {
  if (!text.includes(".md")) return [];
  return [...text.matchAll(WORD)].flatMap(({ 0: word, index }): Link[] => {
    const [, mark = "", target] = /^(_{0,2})([^/~@].{0,300}?\.md)(?:#.*|\1[.!?]?)$/.exec(word) ?? [];
    if (!target) return [];
    const at = index + mark.length;
    const tick = line[at - 1] === "`" && line[at + target.length] === "`" ? "`" : "";
    const [start, end] = [at - tick.length, at + target.length + tick.length];
    return [{ form: "bare", start, end, label: line.slice(start, end), target, around: [tick, tick] }];
  });
}

export function findLinks(line: string, { bareNames, definitions }: LinkOptions = {}): Link[] {
  if (!line.includes("]")) return bareNames ? findBareNames(line, line) : [];
  const definition = parseDefinition(line);
  if (definition) return definition.link ? [definition.link] : [];
  const links: Link[] = [];
  let visible = line.replace(CODE_SPAN, blank);
  let [rest, from] = ["", 0];
  for (const match of visible.matchAll(INLINE_OR_WIKI)) {
    const link = inlineOrWikiLink(line, match);
    if (link) links.push(link);
    rest += line.slice(from, match.index) + blank(match[0]);
    from = match.index + match[0].length;
  }
  rest += line.slice(from);
  if (definitions?.size) {
    visible = rest.replace(CODE_SPAN, blank);
    for (const match of visible.matchAll(REFERENCE)) {
      const link = referenceLink(line, match, definitions);
      if (link) links.push(link);
    }
  }
  const isUnlinked = (name: Link): boolean => !links.some(({ start, end }) => name.start < end && name.end > start);
  return links.concat(bareNames ? findBareNames(line, rest).filter(isUnlinked) : []).sort((a, b) => a.start - b.start);
}

/** Marks each line that is inside a code block (`fence`), or inside front matter or a comment (`hidden`). */
function classifyLines(text: string): { line: string; inside?: "fence" | "hidden" }[] {
  const hasFrontMatter = /^\uFEFF?---[ \t]*\r?\n/.test(text) && text.includes("---", 4);
  let closes: ((line: string) => boolean) | undefined;
  let inside: "fence" | "hidden" = "hidden";
  return splitLines(text).map((line, i) => {
    const fence = FENCE.exec(line)?.[1];
    if (closes) {
      closes = closes(line) ? undefined : closes;
      return { line, inside };
    }
    if (i === 0 && hasFrontMatter) closes = (next) => next.includes("---");
    else if (fence) closes = (next) => next.trim().startsWith(fence) && /^[`~]+$/.test(next.trim());
    else if (/^\uFEFF? {0,3}<!--/.test(line))
      closes = line.includes("-->") ? undefined : (next) => next.includes("-->");
    else return { line };
    inside = fence ? "fence" : "hidden";
    return { line, inside: "hidden" };
  });
}

/** If two definitions have the same id, the first one counts. */
export function findLinkDefinitions(text: string): LinkDefinitions {
  const definitions: LinkDefinitions = new Map();
  for (const { line, inside } of text.includes("]:") ? classifyLines(text) : []) {
    const definition = inside ? undefined : parseDefinition(line);
    if (definition && !definitions.has(definition.id)) definitions.set(definition.id, definition.link);
  }
  return definitions;
}

export function parseLinkedLines(text: string, { bareNames, definitions: others }: LinkOptions = {}): LinkedLine[] {
  const definitions: LinkDefinitions = new Map([...(others ?? []), ...findLinkDefinitions(text)]);
  return classifyLines(text).map(({ line, inside }) => {
    if (!inside) return { text: line, links: findLinks(line, { bareNames, definitions }), ignored: false };
    return { text: line, links: bareNames && inside === "fence" ? findBareNames(line, line) : [], ignored: true };
  });
}

const escapeChar = (char: string): string => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
const escapePath = (target: string): string => target.replace(/[\t\n\r ()<>#%:`[\]]/g, escapeChar);

export const formatLink = (label: string, target: string): string => `[${label}](${escapePath(target)})`;

/** Formats `link` with a new target, and keeps the rest as it was written. A reference becomes an inline link. */
export function formatWithTarget({ form, around: [before, after] }: Link, target: string): string {
  const written = form === "wiki" ? target.replace(/\.md$/, "") : form === "bare" ? target : escapePath(target);
  return before + written + after;
}

/** Replaces each of the `links`, which must be in order. A link stays where `replace` returns undefined. */
export function spliceLinks<L extends Link>(
  text: string,
  links: L[],
  replace: (link: L) => string | undefined,
): string {
  return links.reduceRight((edited, link) => {
    const replacement = replace(link);
    return replacement === undefined ? edited : edited.slice(0, link.start) + replacement + edited.slice(link.end);
  }, text);
}
