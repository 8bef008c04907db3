import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { lexBlocks } from "../../markdown/blocks.ts";
import { splitFrontMatter } from "../../markdown/front-matter.ts";
import { parseJsonObject } from "../../system/files.ts";
import { clip } from "../../system/format.ts";
import { splitSentences } from "../../text/sentences.ts";
import type { Repository } from "./repository.ts";

const README_CHARS = 8000;
const MAX_PURPOSE_CHARS = 300;
const INTRODUCTION = /^\W*(about|overview|introduction|description|summary|purpose|what is)/i;
const IMAGE = /!\[[^[\]]*\](\([^()]*\)|\[[^[\]]*\])/g;
const LINK = /\[([^[\]]*)\](?:\([^()]*\)|\[[^[\]]*\])/g;
/** Alerts, tables, and reStructuredText's directives. */
const NOT_PROSE = /^(\[!|\||\.\. |:\w+:|(note|warning|important)\b)/i;
/** A README left by a starter kit describes the kit, so its title and text are both ignored. */
const STARTER_KIT = /bootstrapped with|^This template |^This project was generated (with|using)/i;
const TITLE = /<h1\b(?:(?!<h1\b)[\s\S])*?<\/h1>/;

const toPlainText = (markdown: string): string =>
  stripVTControlCharacters(markdown)
    .replace(IMAGE, "")
    .replace(LINK, "$1")
    .replace(/(`[^`]*`)|<!--[\s\S]*?(?:-->|$)|<[^<>]*>|\*\*|&nbsp;/g, "$1")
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

/** Keeps as many whole sentences as fit. */
function shorten(text: string): string {
  if (text.length <= MAX_PURPOSE_CHARS) return text;
  const start = text.slice(0, MAX_PURPOSE_CHARS + 1);
  const cutOff = splitSentences(start).at(-1) ?? "";
  return start.slice(0, start.length - cutOff.length).trimEnd() || clip(text, MAX_PURPOSE_CHARS);
}

async function fromReadme(text: string): Promise<{ name?: string; purpose?: string }> {
  let name: string | undefined;
  for (const { token } of (await lexBlocks(splitFrontMatter(text).body.slice(0, README_CHARS))).blocks) {
    let markdown = token.raw;
    if (token.type === "heading") {
      if (name !== undefined && !INTRODUCTION.test(toPlainText(token.text))) break;
      name ??= toPlainText(token.text);
    } else if (token.type === "html") {
      name ??= TITLE.exec(markdown)?.map(toPlainText)[0];
      markdown = markdown.replace(TITLE, "");
    } else if (token.type === "blockquote") markdown = token.text;
    if (/^(paragraph|html|blockquote)$/.test(token.type) && isProse(markdown)) {
      if (STARTER_KIT.test(toPlainText(markdown))) return {};
      return { name, purpose: shorten(toPlainText(markdown)) };
    }
  }
  return { name };
}

function fromManifest(repository: Repository): string | undefined {
  const toml = repository.text("pyproject.toml") ?? repository.text("Cargo.toml") ?? "";
  const description =
    repository.parsed("package.json", parseJsonObject)?.description ?? /^description *= *"(.+)"/m.exec(toml)?.[1];
  return (typeof description === "string" && shorten(toPlainText(description))) || undefined;
}

/** Returns the README's title and first paragraph of prose. Without a paragraph, it uses a manifest's description. */
export async function findPurpose(repository: Repository): Promise<{ name: string; purpose?: string }> {
  const [readme] = repository.files(/^readme(\.(md|markdown|rst|txt))?$/i);
  const found = await fromReadme((readme && repository.text(readme)) ?? "").catch(() => undefined);
  return {
    name: clip(found?.name || path.basename(repository.workspace.root), 80),
    purpose: found?.purpose ?? fromManifest(repository),
  };
}
