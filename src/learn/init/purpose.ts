import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { lexBlocks } from "../../markdown/blocks.ts";
import { splitFrontMatter } from "../../markdown/front-matter.ts";
import { valueAt } from "../../system/files.ts";
import { splitSentences } from "../../text/sentences.ts";
import type { Repository } from "./repository.ts";

const README_CHARS = 8000;
const MAX_PURPOSE_CHARS = 300;
const INTRODUCTION = /^\W*(about|overview|introduction|description|summary|purpose|what is)/i;
const MAX_PARAGRAPHS = 3;
const MIN_WORDS = 4;
const SECTION =
  /^\W{0,9}(table of|contents|toc|install(ation|ing)?|usage|getting started|quick ?start|features|licen[cs]e|sponsors|readme|documentation|notice|warning|deprecated|archived)\b/i;
/** Fragments, lead-ins to a list, navigation, notices, commands, placeholders and words addressed to the reader. */
const NOT_A_DESCRIPTION = new RegExp(
  [
    "^(?:\\.\\.|…)|[:?：]$|https?://| [|·•] ",
    "^\\W{0,9}(?:see|read|visit|check out|click|join|welcome|thanks?|if|for (?:more|the|a)|to|looking|try|install|run|add (?:your|a)|todo|copyright|(?:the )?(?:full )?doc(?:s|umentation))\\b",
    "\\b(?:table of contents|please|here|below|we|our|I|sponsor\\w*|donat\\w+|deprecated|archived|no longer|unmaintained|has moved|maintainers?|licen[cs]ed under|this (?:readme|document|branch)|new (?:version|release))\\b",
    "\\b(?:npm|pnpm|yarn|pip|cargo|brew|gem|go) (?:i|install|add|get)\\b",
  ].join("|"),
  "i",
);
const IMAGE = /!\[[^[\]]*\](\([^()]*\)|\[[^[\]]*\])/g;
const LINK = /\[([^[\]]*)\](?:\([^()]*\)|\[[^[\]]*\])/g;
const RST_LINK = /`([^`<]*[^`< ])(?: <[^<>`]*>)?`__?|^([A-Za-z\d]+)_(?= )/g;
/** A notice tends to have a link, a version or an exclamation, and a tagline none of them. */
const TAGLINE = /^[*_]{0,3}\p{L}(?:[^[\]<>!\d]|(?<![\s(]v?)\d)*$/u;
const ABOUT_ITSELF =
  /^This (?:[\w.#+-]{1,30} ){0,2}(?:project|repo(?:sitory)?|library|package|gem|crate|plugin|tool|app(?:lication)?) /;
/** Alerts, tables, and reStructuredText's directives. */
const NOT_PROSE = /^(\[!|\||\.\. |:\w+:|(note|warning|important)\b)/i;
/** A README left by a starter kit describes the kit, so its title and text are both ignored. */
const STARTER_KIT = /bootstrapped with|^This template |^This project was generated (with|using)/i;
const TITLE = /<h1\b(?:(?!<h1\b)[\s\S])*?<\/h1>/;

/** HTML elements that start a new line, so the texts on either side are not one sentence. */
const HTML_BLOCK = /<\/?(?:p|div|h[1-6]|hr|td|li)\b[^<>]*>/;

const toPlainText = (markdown: string): string =>
  stripVTControlCharacters(markdown)
    .replace(IMAGE, "")
    .replace(LINK, "$1")
    .replace(RST_LINK, "$1$2")
    .replace(/(`[^`]*`)|<!--[\s\S]*?(?:-->|$)|<[^<>]*>|\*\*/g, "$1")
    .replace(/&(?:nb|en|em|thin)sp;/g, " ")
    .replaceAll("&amp;", "&")
    .replace(/[\s\0]+/g, " ")
    .trim();

/** A row of badges, links or languages has almost no text outside its links. */
function isProse(markdown: string): boolean {
  const own = toPlainText(
    markdown
      .replace(IMAGE, "")
      .replace(LINK, "")
      .replace(/<a\b(?:(?!<a\b)[\s\S])*?<\/a>/g, ""),
  );
  return own.replace(/[\s!-@|·•]/g, "").length >= 8 && !NOT_PROSE.test(own);
}

/** Returns the first sentence, or "" if that is not a description. Later ones may lean on text that is left out. */
function describingSentence(markdown: string): string {
  const [text = ""] = splitSentences(toPlainText(markdown));
  const isLongEnough = text.split(" ").length >= MIN_WORDS || /\p{Script=Han}/u.test(text);
  return isLongEnough && text.length <= MAX_PURPOSE_CHARS && !NOT_A_DESCRIPTION.test(text) ? text : "";
}

const toKey = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, "");

/** Returns the title, and the paragraphs of prose that come before the first section on another subject. */
async function fromReadme(text: string, folder: string) {
  // A title alone may be left from the project that this one was copied from, and nothing bears it out.
  if (/^#[^\n]*$/.test(text.trim())) return undefined;
  let name: string | undefined;
  let tagline: string | undefined;
  const paragraphs: string[] = [];
  for (const { token } of (await lexBlocks(splitFrontMatter(text).body.slice(0, README_CHARS))).blocks) {
    let markdown = token.type === "blockquote" ? token.text : token.raw;
    if (token.type === "heading") {
      const heading = toPlainText(token.text);
      const isTitle = heading.toLowerCase().includes(folder.toLowerCase()) || token.depth === 1;
      if (INTRODUCTION.test(heading)) continue;
      if (name !== undefined || paragraphs.some(Boolean) || !isTitle || SECTION.test(heading)) break;
      // A heading that is a link names what it links to, such as the project's website.
      name = token.text.replace(LINK, "") === "" && toKey(heading) !== toKey(folder) ? folder : heading;
    } else if (token.type === "html") {
      name ??= TITLE.exec(markdown)?.map(toPlainText)[0];
      markdown = markdown.replace(TITLE, "").replace(/<!--[\s\S]*?(?:-->|$)/g, "");
    }
    // The introduction is over at the first list or example after it.
    if (/^(list|code|table)$/.test(token.type) && paragraphs.length > 0) break;
    if (/^(list|code|table)$/.test(token.type)) tagline = "";
    for (const part of /^(paragraph|html|blockquote)$/.test(token.type)
      ? markdown.split(HTML_BLOCK).filter(isProse)
      : []) {
      if (STARTER_KIT.test(toPlainText(part))) return undefined;
      paragraphs.push(describingSentence(part));
      tagline ??=
        name && TAGLINE.test(splitSentences(part.trim().replaceAll("\n", " "))[0] ?? "") ? paragraphs.at(-1) : "";
    }
  }
  return { name, paragraphs, tagline };
}

function fromManifest(repository: Repository, names: string[]): string | undefined {
  const python = repository.toml("pyproject.toml");
  const tables = [
    valueAt(python, "project"),
    valueAt(python, "tool", "poetry"),
    valueAt(repository.toml("Cargo.toml"), "package"),
    ...["composer.json", "package.json"].map(repository.json),
  ];
  const descriptions = tables.flatMap((table) => {
    const [name, description] = [toKey(String(valueAt(table, "name") ?? "")), valueAt(table, "description")];
    if (typeof description !== "string") return [];
    // Under another name, it may be left from a starter kit, or be about one part of the project.
    const isOwn = names.some((own) => toKey(own) !== "" && (name.includes(toKey(own)) || toKey(own).includes(name)));
    return { text: describingSentence(description), isOwn };
  });
  return descriptions.find(({ text, isOwn }) => text && isOwn)?.text;
}

/**
 * Returns the project's name and what it is. A README may open with anything, so only a sentence that defines the project
 * or its manifest's description counts as its purpose. Failing those, the line under the title is quoted as what it is.
 */
export async function findPurpose(
  repository: Repository,
): Promise<{ name: string; purpose?: string; purposeIsQuoted?: true }> {
  const folder = path.basename(repository.workspace.root);
  const [readme] = repository.files(/^readme(\.(md|markdown|rst|txt))?$/i);
  const found = await fromReadme((readme && repository.text(readme)) ?? "", folder).catch(() => undefined);
  // Any other title may be a greeting, a slogan or decoration.
  const title = found?.name ?? "";
  const name = /^[\p{L}\d@][\p{L}\d@/._+-]{0,60}$/u.test(title) || toKey(title) === toKey(folder) ? title : folder;
  const opening = found?.paragraphs.slice(0, MAX_PARAGRAPHS) ?? [];
  const isDefinition = (text: string): boolean => {
    const subject = /^(?:The )?(.{1,60}?) (?:is|are) an? /.exec(text)?.[1] ?? "";
    return subject !== "" && [name, title, folder].some((one) => toKey(one) === toKey(subject));
  };
  // "A shop for potters" under the title completes the sentence that the title begins.
  const phrase = /^an? /i.test(opening[0] ?? "") ? opening[0] : undefined;
  const purpose =
    opening.find(isDefinition) ?? fromManifest(repository, [title, folder]) ?? (title ? phrase : undefined);
  const quoted = found?.tagline || phrase || (ABOUT_ITSELF.test(opening[0] ?? "") ? opening[0] : undefined);
  return { name: name || folder, ...(purpose || !quoted ? { purpose } : { purpose: quoted, purposeIsQuoted: true }) };
}
