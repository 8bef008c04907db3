// Finds the words in a line that look like paths.
import { codeSpans, withoutCodeSpans } from "../../text/code-spans.ts";
import type { TextLine } from "../lines.ts";
import { shellText } from "./commands.ts";

export interface PathMention {
  written: string;
  /** The path without line numbers, anchors or escapes. */
  name: string;
  /** It is the target of a Markdown link, so it is certainly a path. */
  linked?: true;
  /** The text tells the reader to look there, as in "see `setup.md`". */
  cited?: boolean;
}

const LINK = /\]\(<?([^\s()<>]{1,300})>?(?:\s+"[^"]*")?\)/g;
const PATH_SEGMENT = /^[\w.\u00c0-\u1fff\u3041-\ud7ff][\w.@+\u00c0-\u1fff\u3041-\ud7ff-]*$/;
const LOCATION = /(?::L?\d[\d,:L–-]{0,200}|#[\w-]*|::?[A-Za-z_][\w:.]{0,200}(?:\(\))?)$/;
const PLACEHOLDER =
  /(?:^|[/_.-])(?:foo|bar|baz|qux|xyz|x{3,}|n{3,}|yyyy|my|your|some|path\/to)(?:[/_.-]|$)|\.\.\.|^a\/b\/|^[\w-]+[-@]v?\d+\.\d+\.\d+\/|(?:^|\/)(?:My|Your|Foo|Some)[A-Z]|(?:^|\/)(?:[a-z]|name|file|filename)\.\w+$/i;
const CITES = /\b(?:see|read|consult|(?:is|are|lives?|defined|configured|documented|described) in) \**$/i;
/** Matches a script that is run, either directly or by an interpreter. */
const RUNNER =
  /(?:^|[;&|]\s*|\s)(?:(?:node|tsx|ts-node|bun|deno run|python3?|ruby|php|bash|sh|zsh|source|pwsh)\s+|(?=\.\/|\w+\/)(?<=^|[;&|]\s*))([\w./-]+)/g;

function parseMention(written: string): PathMention[] {
  const name = written.replace(LOCATION, "").replace(/(?<=\w)\\(?=\w)/g, "/");
  const isPath =
    name.length < 300 &&
    /[./]/.test(name) &&
    name.split("/").every((part) => !part || part === "~" || PATH_SEGMENT.test(part));
  return isPath && !PLACEHOLDER.test(name) ? [{ written, name }] : [];
}

const findScripts = (command: string): PathMention[] =>
  [...command.trim().matchAll(RUNNER)].flatMap(([, file = ""]) =>
    /^[^/]*\/.*\.\w+$|^\.\/.*\/|\.(sh|py)$/.test(file) ? parseMention(file) : [],
  );

export function findPathMentions(line: TextLine): PathMention[] {
  const { text, fence } = line;
  if (fence !== undefined) return findScripts(shellText(line) ?? "");
  if (!/\/|`|\]\(/.test(text)) return [];
  const prose = withoutCodeSpans(text);
  const links = [...prose.matchAll(LINK)].flatMap(([, target = ""]) => parseMention(target));
  // Ignore link texts, because they only describe the target.
  const unlinked = text.replace(/\[[^[\]]{0,300}\]\([^()]{0,300}\)/g, " ");
  const isCited = (span: string): boolean => CITES.test(text.slice(0, text.indexOf(`\`${span}`)).slice(-40));
  const quoted = codeSpans(unlinked).flatMap((span) =>
    /\S\s+\S/.test(span)
      ? findScripts(span)
      : parseMention(span.trim()).map((one) => ({ ...one, cited: isCited(span) })),
  );
  const bare = withoutCodeSpans(unlinked)
    .split(/\s+/)
    .filter((word) => word.includes("/") && word.length < 300)
    .map((word) => word.replace(/^[("'*]+|[)"'*.,;:!?]{1,300}$/g, ""))
    .filter((word) => /\.\w+(:\d+)?$|\/$/.test(word) && !/(^|\/)[A-Z][a-z]+\.js\b/.test(word))
    .flatMap(parseMention);
  return [...links.map((link) => ({ ...link, linked: true as const })), ...quoted, ...bare];
}
