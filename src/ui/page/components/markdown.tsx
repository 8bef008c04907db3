// Renders Markdown from the parser's tokens and never through HTML, so any HTML in it appears as plain text.
import { Marked, type MarkedToken, type Token, type TokenizerExtension, type Tokens } from "marked";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { findLinks } from "../../../markdown/links.ts";
import { Markable } from "./matches.tsx";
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

/** The page's policy forbids the browser's HTML parser. Its parser of subtitles knows the same entities. */
const decodeEntities = (text: string): string =>
  text.replace(/&#?\w{1,32};/g, (entity) => {
    const decoded = new VTTCue(0, 0, entity).getCueAsHTML().textContent;
    // The semicolon stays if the name is unknown, or if only its start is known, as `&not` is in `&notes;`.
    return /.;$/.test(decoded) ? entity : decoded;
  });

/** Whether a prompt may have this syntax by accident, as in `__init__`, `src/*.ts`, `C:\.git` or `[INFO]: started`. */
function mayBeAccidental(token: AnyToken): boolean {
  // The parser would drop the indentation of pasted code.
  if (token.type === "paragraph") return /\n[ \t]/.test(token.raw);
  if (token.type === "strong") return !/^\*\*[^/]/.test(token.raw);
  return token.type === "text" ? !token.tokens : ["em", "del", "escape", "def"].includes(token.type);
}

interface Source {
  /** If the text is a note, its name, so that its links to other notes work. */
  from?: string;
  /** The text is a prompt, which may mix Markdown with pasted code and logs. */
  typed?: boolean;
}

const plain = (text: string) => <Markable text={text} />;

function element(token: AnyToken, source: Source): ComponentChildren {
  const { from, typed } = source;
  if (typed && mayBeAccidental(token))
    return token.type === "def" || token.type === "paragraph" ? <p>{plain(token.raw.trimEnd())}</p> : plain(token.raw);
  const all = (tokens: Token[] = []) => tokens.map((inner) => element(inner as AnyToken, source));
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
      // A reply to numbered questions may skip some numbers.
      return <li value={(typed && Number.parseInt(token.raw, 10)) || undefined}>{all(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: A wide table is scrolled with the keyboard.
        <div class="table" tabIndex={0}>
          <table>
            <thead>{row(token.header)}</thead>
            <tbody>{token.rows.map(row)}</tbody>
          </table>
        </div>
      );
    case "code":
      return <pre>{plain(token.text)}</pre>;
    case "codespan":
      return <code>{plain(token.text)}</code>;
    case "html":
      return token.block ? <pre>{plain(token.raw.trimEnd())}</pre> : plain(token.raw);
    case "link":
      return link(token.autolink ? token.href : decodeEntities(token.href), all(token.tokens), from);
    case "wiki":
      return from === undefined ? (
        plain(token.raw)
      ) : (
        <NoteLink name={token.name} isLoose>
          {plain(token.label)}
        </NoteLink>
      );
    case "text":
      if (token.tokens) return all(token.tokens);
      // `escaped` is false for ordinary text, but not for an address or the inside of an HTML `code` element.
      return plain(token.escaped === false ? decodeEntities(token.text) : token.text);
    case "escape":
      return token.text;
    case "def":
    case "space":
      return null;
    default:
      return plain(token.raw);
  }
}

function parse(text: string): Token[] | undefined {
  try {
    return text.length > MAX_PARSED_CHARS ? undefined : parser.lexer(text);
  } catch {
    return undefined; // The text is nested too deeply for the parser.
  }
}

export function Markdown({ text, ...source }: { text: string } & Source) {
  const tokens = useMemo(() => parse(text), [text]);
  return (
    <div class="prose">{tokens?.map((token) => element(token as AnyToken, source)) ?? <pre>{plain(text)}</pre>}</div>
  );
}
