// Renders Markdown from the parser's tokens and never through HTML, so any HTML in it appears as plain text.
import { Marked, type MarkedToken, type Token, type TokenizerExtension, type Tokens } from "marked";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { findLinks } from "../../../markdown/links.ts";
import { NoteLink } from "./note-link.tsx";

/** A longer text is shown without formatting, because parsing it can take seconds. */
const MAX_PARSED_CHARS = 60_000;

const wikiLink: TokenizerExtension = {
  name: "wiki",
  level: "inline",
  tokenizer(source) {
    const [raw, name = "", label] = /^\[\[([^[\]|#\n]+)(?:#[^[\]|\n]*)?(?:\|([^[\]\n]*))?\]\](?!\()/.exec(source) ?? [];
    return raw ? { type: "wiki", raw, name: name.trim(), label: label || name } : undefined;
  },
};
const parser = new Marked({ extensions: [wikiLink] });

type AnyToken = MarkedToken | { type: "wiki"; raw: string; name: string; label: string };

/** Returns the name of the note that a link in the note `from` points to, if it points to a note. */
export function linkedNote(target: string, from: string): string | undefined {
  if (!target.endsWith(".md") || /^[~/\\]/.test(target)) return undefined;
  const parts = from.split("/").slice(0, -1);
  for (const part of target.split("/")) {
    if (part === ".." && parts.pop() === undefined) return undefined;
    if (part !== ".." && part !== ".") parts.push(part);
  }
  return parts.join("/").slice(0, -".md".length);
}

function link(address: string, label: ComponentChildren, from?: string): ComponentChildren {
  if (/^(https?:\/\/|mailto:)/i.test(address)) {
    return (
      <a href={address} title={address} target="_blank" rel="noreferrer">
        {label}
      </a>
    );
  }
  const note = from !== undefined && linkedNote(findLinks(`[](<${address}>)`)[0]?.target ?? "", from);
  return note ? <NoteLink name={note}>{label}</NoteLink> : <span title={address}>{label}</span>;
}

function element(token: AnyToken, from?: string): ComponentChildren {
  const all = (tokens: Token[] = []) => tokens.map((inner) => element(inner as AnyToken, from));
  const row = (cells: Tokens.TableCell[]) => (
    <tr>{cells.map(({ header, align, tokens }) => h(header ? "th" : "td", { class: align }, all(tokens)))}</tr>
  );
  switch (token.type) {
    case "heading":
      return h(`h${Math.min(token.depth + 1, 6)}`, null, all(token.tokens));
    case "paragraph":
      return <p>{all(token.tokens)}</p>;
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(token.type, null, all(token.tokens));
    case "br":
    case "hr":
      return h(token.type, null);
    case "list":
      return token.ordered ? <ol start={token.start || 0}>{all(token.items)}</ol> : <ul>{all(token.items)}</ul>;
    case "list_item":
      return <li>{all(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return (
        <table>
          <thead>{row(token.header)}</thead>
          <tbody>{token.rows.map(row)}</tbody>
        </table>
      );
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "html":
      return token.block ? <pre>{token.raw.trimEnd()}</pre> : token.raw;
    case "link":
      return link(token.href, all(token.tokens), from);
    case "wiki":
      return from === undefined ? (
        token.raw
      ) : (
        <NoteLink name={token.name} isLoose>
          {token.label}
        </NoteLink>
      );
    case "text":
      return token.tokens ? all(token.tokens) : token.text;
    case "escape":
      return token.text;
    case "space":
      return null;
    default:
      return token.raw;
  }
}

function parse(text: string): Token[] | undefined {
  try {
    return text.length > MAX_PARSED_CHARS ? undefined : parser.lexer(text);
  } catch {
    return undefined; // The text is nested too deeply for the parser.
  }
}

/** If the text is a note, pass its name as `from` so that its links to other notes work. */
export function Markdown({ text, from }: { text: string; from?: string }) {
  const tokens = useMemo(() => parse(text), [text]);
  return <div class="prose">{tokens?.map((token) => element(token as AnyToken, from)) ?? <pre>{text}</pre>}</div>;
}
