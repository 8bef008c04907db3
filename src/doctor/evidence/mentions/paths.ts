// Finds the words in a line that look like paths.
import { codeSpans, withoutCodeSpans } from "../../../text/code-spans.ts";
import type { TextLine } from "../../lines.ts";
import { shellText } from "./commands.ts";

export interface PathMention {
  written: string;
  /** The path without line numbers, anchors or escapes. */
  name: string;
  /** It is the target of a Markdown link, so it is certainly a path. */
  linked?: true;
  /** The text tells the reader to look there, as in "see `setup.md`". */
  cited?: boolean;
  /** The text runs it, says that something is there, or describes it as an entry in a list of files. */
  presented?: boolean;
}

/** Cursor writes `mdc:` before the path. */
const LINK = /\]\(<?(?:mdc:)?([^\s()<>]{1,300})>?(?:\s+"[^"]*")?\)/g;
const PATH_SEGMENT = /^[\w.\u00c0-\u1fff\u3041-\ud7ff][\w.@+\u00c0-\u1fff\u3041-\ud7ff-]*$/;
const LOCATION = /(?::L?\d[\d,:L–-]{0,200}|#[\w-]*|::?[A-Za-z_][\w:.]{0,200}(?:\(\))?)$/;
const PLACEHOLDER =
  /(?:^|[/_.-])(?:foo|bar|baz|qux|xyz|x{3,}|n{3,}|yyyy\w{0,12}|my|your|some|path\/to)(?:[/_.-]|$)|\.\.\.|^a\/b\/|^[\w-]+[-@]v?\d+\.\d+\.\d+\/|(?:^|\/)(?:My|Your|Foo|Some)[A-Z]|(?:^|\/)(?:[a-z]|name|file|filename)\.\w+$/i;
/** As in `ComponentName.css`, `features/feature-name/` and `test_module.py`. */
const NAME_PLACEHOLDER =
  /(?:^|\/)(?:use)?(?:component|feature|module|service|model|entity|page|screen|class|package|plugin|domain|resource|project|app|tool|skill|test|rule|task|hook)[_-]?name|(?:^|\/)specific[\w-]|(?:^|\/)test_(?:feature|module|name)\./i;
const POINTS_TO =
  /\b(?:runs?|see|read|refer to|(?:lives?|defined|located|implemented|found) (?:in|at|under)(?: the)?) [*`]{0,4}$/i;
const ATTACHMENT = /(?<!\S)@(\w[\w.-]{0,100}\/[\w./-]{1,200}\.\w{1,8})(?![\w/*-])/g;
const CITES = /\b(?:see|read|consult|(?:is|are|lives?|defined|configured|documented|described) in) \**$/i;
/** A comment that names the file of a code sample. Pasted samples often lose their fences. */
const SAMPLE_TITLE = /^\s{0,20}\w{0,20}\/\/ \S{1,300}\s{0,20}$/;
/** Matches a script that is run, either directly or by an interpreter. */
const RUNNER =
  /(?:^|[;&|]\s*|\s)(?:(?:node|tsx|ts-node|bun|deno run|python3?|ruby|php|bash|sh|zsh|source|pwsh)\s+|(?=\.\/|\w+\/)(?<=^|[;&|]\s*))([\w./-]+)/g;

function parseMention(written: string): PathMention[] {
  const name = written.replace(LOCATION, "").replace(/(?<=\w)\\(?=\w)/g, "/");
  const isPath =
    name.length < 300 &&
    /[./]/.test(name) &&
    name.split("/").every((part) => !part || part === "~" || PATH_SEGMENT.test(part));
  return isPath && !PLACEHOLDER.test(name) && !NAME_PLACEHOLDER.test(name) ? [{ written, name }] : [];
}

function isPresented(text: string, file: string): boolean {
  const at = text.indexOf(file);
  const line = `${text.slice(0, at)}\0${text.slice(at + file.length)}`.replace(/[\s*`]/g, "");
  return POINTS_TO.test(text.slice(0, at).slice(-40)) || (/\.\w+$/.test(file) && /^-?\0[-–—:(]|\|\0\|/.test(line));
}

/** A line that only starts with a path may be part of a listing or a diagram, and not a command. */
const findScripts = (command: string): PathMention[] =>
  [...command.trim().matchAll(RUNNER)].flatMap(([whole, file = ""]) => {
    const presented = whole !== file || /^\.\/|\.sh$/.test(file);
    if (!/^[^/]*\/.*\.\w+$|^\.\/.*\/|\.(sh|py)$/.test(file) || (!presented && /→|->/.test(command))) return [];
    return parseMention(file).map((one) => ({ ...one, presented }));
  });

/** In Cursor's rules, `@src/a.ts` attaches a file. In Claude Code's files it is an import, which has its own check. */
export const findAttachedPaths = ({ text, fence }: TextLine): PathMention[] =>
  Array.from(fence === undefined ? withoutCodeSpans(text).matchAll(ATTACHMENT) : [])
    .flatMap(([, written = ""]) => parseMention(written))
    .map((one) => ({ ...one, presented: true }));

export function findPathMentions(line: TextLine): PathMention[] {
  const { text, fence } = line;
  if (fence !== undefined) return findScripts(shellText(line) ?? "");
  if (!/\/|`|\]\(/.test(text) || SAMPLE_TITLE.test(text)) return [];
  const prose = withoutCodeSpans(text);
  const links = [...prose.matchAll(LINK)].flatMap(([, target = ""]) => parseMention(target));
  // Ignore link texts, because they only describe the target.
  const unlinked = text.replace(/\[[^[\]]{0,300}\]\([^()]{0,300}\)/g, " ");
  const isCited = (span: string): boolean => CITES.test(text.slice(0, text.indexOf(`\`${span}`)).slice(-40));
  const quoted = codeSpans(unlinked).flatMap((span) =>
    /\S\s+\S/.test(span)
      ? findScripts(span)
      : parseMention(span.trim()).map((one) => ({ ...one, cited: isCited(span), presented: isPresented(text, span) })),
  );
  const bare = withoutCodeSpans(unlinked)
    .split(/\s+/)
    .filter((word) => word.includes("/") && word.length < 300)
    .map((word) => word.replace(/^[("'*]+|[)"'*.,;:!?]{1,300}$/g, ""))
    .filter((word) => /\.\w+(:\d+)?$|\/$/.test(word) && !/(^|\/)[A-Z][a-z]+\.js\b/.test(word))
    .flatMap(parseMention)
    .map((one) => ({ ...one, presented: isPresented(text, one.written) }));
  return [...links.map((link) => ({ ...link, linked: true as const })), ...quoted, ...bare];
}
