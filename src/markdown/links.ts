// Links to local files, found line by line: an index is read on every save, and the Markdown parser is slow to load.
import { splitLines } from "./lines.ts";

export interface Link {
  /** Offsets in the line. */
  start: number;
  end: number;
  label: string;
  /** A relative or absolute path, decoded and without its `#fragment`. */
  target: string;
  /** Written as `[[name]]`, which stands for `name.md`. */
  wiki?: true;
}

export interface LinkedLine {
  /** With its line end. */
  text: string;
  links: Link[];
  /** In front matter, a fenced block or a comment, where nothing is a link. */
  inert: boolean;
}

const CODE_SPAN = /(?<!`)(`{1,3})(?!`).{1,1000}?(?<!`)\1(?!`)/g;
const LINK =
  /(?<![\\!])\[(?:\[([^[\]|#\n]{1,300})(?:[|#][^[\]\n]{0,300})?\]\](?!\()|((?:\\.|[^\\[\]\n]|\[[^[\]\n]{0,300}\]){0,1000})\]\((<[^>\n]{1,1000}>[^)\n]{0,300}|(?:[^()\n]|\([^()\n]{0,300}\)){1,1000})\))/g;
const FENCE = /^\s{0,8}(`{3,}(?!.*`)|~{3,})/;

function decoded(destination: string): string {
  const written = /^<(.*)>/.exec(destination)?.[1] ?? destination.trim().replace(/\s+["'].*["']$/, "");
  const file = written.replace(/#.*/, "");
  try {
    return decodeURIComponent(file);
  } catch {
    return file;
  }
}

export function linksIn(line: string): Link[] {
  if (!line.includes("](") && !line.includes("]]")) return [];
  const visible = line.replace(CODE_SPAN, (span) => " ".repeat(span.length));
  return [...visible.matchAll(LINK)].flatMap(({ 0: whole, 1: wiki, 2: label = "", 3: destination = "", index }) => {
    const place = { start: index, end: index + whole.length };
    if (wiki) return { ...place, label: wiki, target: `${wiki.trim().replace(/\.md$/, "")}.md`, wiki: true } as Link;
    const target = decoded(destination);
    if (!target || /^([a-z][a-z\d+.-]+:|\/\/)/i.test(target)) return [];
    return { ...place, label: line.slice(index + 1, index + 1 + label.length), target };
  });
}

/** Every line of `text`. Joined, they give it back. */
export function linkedLines(text: string): LinkedLine[] {
  const lines = splitLines(text);
  const hasFrontMatter = /^\uFEFF?---[ \t]*\r?\n/.test(text) && text.includes("---", 4);
  let closes: ((line: string) => boolean) | undefined;
  return lines.map((line, i) => {
    const fence = FENCE.exec(line)?.[1];
    if (closes) closes = closes(line) ? undefined : closes;
    else if (i === 0 && hasFrontMatter) closes = (next) => next.includes("---");
    else if (fence) closes = (next) => next.trim().startsWith(fence) && /^[`~]+$/.test(next.trim());
    else if (/^\uFEFF? {0,3}<!--/.test(line))
      closes = line.includes("-->") ? undefined : (next) => next.includes("-->");
    else return { text: line, links: linksIn(line), inert: false };
    return { text: line, links: [], inert: true };
  });
}

export function formatLink(label: string, target: string): string {
  const escaped = (char: string): string => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  return `[${label}](${target.replace(/[\t\n\r ()<>#%:`[\]]/g, escaped)})`;
}
