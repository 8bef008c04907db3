// Finds the symbols that a note names: functions, types, variables and command-line flags.
import { cachedFact } from "../../../notes/facts/cache.ts";
import { codeSpans, withoutCodeSpans } from "../../../text/code-spans.ts";
import { anyOf } from "../../../text/patterns.ts";
import type { Document, NoteDocument } from "../../document.ts";
import { memoize } from "../../project-memory.ts";
import { explainAbsence } from "./expected-absence.ts";

export interface SymbolMention {
  name: string;
  /** The name is certainly code. Outside backticks, `gRPC` and `iPhone` only look like it. */
  isCode: boolean;
  /** The indexes in `Document.lines` of the lines that name it. */
  at: number[];
}

const MAX_SYMBOLS = 100;
const MAX_MENTIONS = 20;
/** A word that is part of a path, a file name or a pattern such as `use*` is not a symbol. */
const WORD = /(?<![\w/\\$@#*{<-])(?:--[a-z][a-z\d-]{1,60}|[A-Za-z_]\w{2,80})(?![\w/\\*{-]|\.[a-z]{1,5}\b(?![(.]))/g;
const COMPOUND = /[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z\d]/;
/** The flags after one of these programs are that program's own. */
const OTHER_TOOL =
  /^(?:git|gh|docker|kubectl|npm|npx|pnpm|yarn|pip|uv|cargo|go|curl|grep|rg|node|tsc|jest|vitest|pytest|eslint) (?!run )/;

export const isFlag = (name: string): boolean => name.startsWith("--");

function readSymbols(text: string, isCode: boolean): string[] {
  return [...text.matchAll(WORD)].flatMap(({ 0: name, index }) => {
    if (isFlag(name)) return OTHER_TOOL.test(text) ? [] : name;
    const isCalled = text.startsWith(isCode ? "(" : "()", index + name.length);
    // In prose, a capitalized compound is usually a product, such as GitHub.
    return isCalled || (COMPOUND.test(name) && (isCode || /^[a-z]|_/.test(name))) ? name : [];
  });
}

function scanSymbols({ lines }: Document): SymbolMention[] {
  const mentions = new Map<string, SymbolMention>();
  for (const [i, { text, fence }] of lines.entries()) {
    if (fence !== undefined || !/[`_]|[a-z][A-Z]|\(\)|--/.test(text)) continue;
    const inCode = codeSpans(text).flatMap((span) => readSymbols(span, true));
    const prose = withoutCodeSpans(text).replace(/\[\[[^\]]{1,200}\]\]/g, "");
    for (const name of new Set([...inCode, ...readSymbols(prose, false)])) {
      const mention = mentions.get(name) ?? { name, isCode: false, at: [] };
      mention.isCode ||= inCode.includes(name) || prose.includes(`${name}()`);
      if (mention.at.length < MAX_MENTIONS) mention.at.push(i);
      if (mentions.size < MAX_SYMBOLS) mentions.set(name, mention);
    }
  }
  return [...mentions.values()];
}

export const findSymbolMentions = memoize((note: Document) => cachedFact(note, "symbols", () => scanSymbols(note)));

/** Notes often record a change, or propose one. Then a name's absence is just what they lead one to expect. */
const REMOVAL = anyOf("(?:renam|remov|delet|replac|retir)(?:ed|al)");
const CHANGE = anyOf(
  "(?:renam|remov|delet|replac|retir|deprecat|propos)(?:e[sd]?|ing|al)|drop(?:s|ped)?|gone|dead|unused|old|former|legacy",
  "superseded|no more|if added|suggest(?:ed|s)?|consider|could|plan(?:ned|s)?|todo",
);
const NEW_NAME = /^(?:\(\))?`? ?(?:→|->) ?`?(?:--|\w{0,80}(?:_|[a-z][A-Z]))/;

/** Whether the note speaks of the symbol as something that exists now, wherever it names it. */
export const claimsToExist = ({ lines, note }: NoteDocument, { name, at }: SymbolMention): boolean =>
  !REMOVAL.test(note.description) &&
  at.every((i) => {
    const { heading = "", intro = "", text = "" } = lines[i] ?? {};
    if (NEW_NAME.test(text.slice(text.indexOf(name) + name.length))) return false;
    return !CHANGE.test(withoutCodeSpans(`${heading} ${intro} ${text}`)) && !explainAbsence(lines, i, name, false);
  });

const FILE = String.raw`\x60?([\w./@-]{1,200}\.[a-z]\w{0,5})(?![\w/])`;
const KIND = "(?:function|method|helper|hook|class|type|constant|variable|flag|option)";
const FILE_AFTER = new RegExp(
  String.raw`^(?:\([^()]{0,80}\))?\x60?(?: ${KIND})?,? (?:(?:(?:is |are |lives )?(?:defined |declared |exported |set )?)(?:in|from) |\()${FILE}`,
);
const FILE_BEFORE = new RegExp(
  String.raw`(?<![\w./@-])${FILE}(?:::?|#|\x60?(?:['’]s| (?:defines|declares|exports|has|contains))(?: the| an?)?(?: ${KIND})? \x60?)$`,
);

/** Returns the file that the note says a symbol is in, as in "`total()` in `cart.ts`" or "`cart.ts` exports `total`". */
export function findStatedFile({ lines }: Document, { name, at }: SymbolMention): string | undefined {
  for (const i of at) {
    const text = lines[i]?.text ?? "";
    const start = text.indexOf(name);
    const after = `${text.slice(start + name.length)} ${lines[i + 1]?.text.trim() ?? ""}`;
    const [, file] = FILE_AFTER.exec(after) ?? FILE_BEFORE.exec(text.slice(0, start).slice(-250)) ?? [];
    if (file) return file;
  }
  return undefined;
}
