import type { Lexer, Token, Tokens } from "marked";
import { lexBlocks } from "./blocks.ts";
import { findCommentsInHtml, removeRanges } from "./comments.ts";
import { lineFinder } from "./lines.ts";

/** An `@path`, and the line that it is on. */
export interface ImportReference {
  target: string;
  line: number;
}

const IMPORT = /(?<!\S)@((?:[^\s\\]|\\ )+)/g;
const WORD_FROM_AT = /(?<![a-zA-Z0-9])@(?:\\ |\S){1,4096}/g;
const MAX_IMPORTS_PER_WORD = 32;
const MARKUP = /[`*_<[\\]/;
const PATH_START = /^([\w.-]|~?\/.)/;

function parseTarget(written: string): string | undefined {
  const target = written.replace(/#.*/, "").replaceAll("\\ ", " ");
  return PATH_START.test(target) ? target : undefined;
}

/**
 * Finds a superset of the imports without parsing the Markdown. Markup would end an import, so each candidate is also
 * tried up to the first character that may be markup.
 */
export function findImportCandidates(text: string): ImportReference[] {
  const lineAt = lineFinder(text);
  return Array.from(text.matchAll(WORD_FROM_AT)).flatMap(({ 0: word, index }) => {
    const parts = word.split(/(?<![a-zA-Z0-9])@/, MAX_IMPORTS_PER_WORD).slice(1);
    const plain = parts.map((part) => part.replace(/[`*<[\]].*/, ""));
    const spellings = new Set([word.slice(1), ...plain, ...plain.map((part) => part.replace(/_[_.,;:!?)]{0,8}$/, ""))]);
    const targets = [...spellings].flatMap((written) => parseTarget(written.replace(/\\(?! ).*/, "")) ?? []);
    return targets.map((target) => ({ target, line: lineAt(index) }));
  });
}

/** Yields the runs of text in which Claude Code looks for imports. */
function* textRuns(token: Token, lexer: Lexer, inListItem = false): Generator<string> {
  if (!token.raw.includes("@")) return;
  switch (token.type) {
    case "html": {
      const comments = findCommentsInHtml(token.raw);
      if (comments.length > 0) yield removeRanges(token.raw, comments);
      return;
    }
    case "list":
      for (const item of (token as Tokens.List).items)
        for (const child of item.tokens) yield* textRuns(child, lexer, true);
      return;
    case "text":
    case "paragraph":
    case "heading":
      if (!token.tokens || !MARKUP.test(token.text)) return yield token.text;
      // Claude Code also searches the raw text of a list item, including its code spans.
      if (inListItem && token.type !== "heading") yield token.text;
      for (const child of lexer.inlineTokens(token.text)) yield* textRuns(child, lexer);
      return;
    case "blockquote":
    case "link":
    case "strong":
    case "em":
      for (const child of token.tokens ?? []) yield* textRuns(child, lexer);
  }
}

/** Finds each import once, in order. The text must have LF line ends. */
export async function findImports(text: string): Promise<ImportReference[]> {
  const { blocks, lexer } = await lexBlocks(text);
  const lineAt = lineFinder(text);
  const lines = new Map<string, number>();
  for (const { token, start, end } of blocks) {
    const source = text.slice(start, end);
    let cursor = 0;
    for (const run of textRuns(token, lexer)) {
      for (const [mention, written = ""] of run.matchAll(IMPORT)) {
        const target = parseTarget(written);
        if (!target || lines.has(target)) continue;
        const ahead = source.indexOf(mention, cursor);
        cursor = ahead >= 0 ? ahead : Math.max(0, source.lastIndexOf(mention, cursor));
        lines.set(target, lineAt(start + cursor));
      }
    }
  }
  return Array.from(lines, ([target, line]) => ({ target, line }));
}
