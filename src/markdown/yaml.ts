import { CORE_SCHEMA, defineScalarTag, load, mergeTag, NOT_RESOLVED } from "js-yaml";
import { errorMessage, tryOrUndefined } from "../system/errors.ts";
import { isObject, type JsonObject } from "../system/files.ts";

export interface Fields {
  data: JsonObject;
  /** The reason why the text is not valid YAML. Unless `unreadable` is set, `data` comes from a repaired text. */
  error?: string;
  unreadable?: true;
}

const NEEDS_QUOTES = /[{}[\]*&#!|>%@`]|: /;
const QUOTED = /^(["']).*\1$/;

// Claude Code's parser is more lenient than the standard: it takes unknown tags (as an unquoted `!dist/**` is), repeated
// keys, control characters, and a closing bracket at the start of a line.
const anyTag = defineScalarTag("!", {
  matchByTagPrefix: true,
  resolve: (source, _, tag) => (/^!\w/.test(tag) ? source : NOT_RESOLVED),
  identify: () => false,
});
const LENIENT = { schema: CORE_SCHEMA.withTags(mergeTag, anyTag), json: true };
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it replaces
const CONTROLS = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g;

function parse(yaml: string): JsonObject {
  if (!/^[ \t]*[^#\s]/m.test(yaml)) return {};
  const data = load(yaml.replace(CONTROLS, "\ufffd").replace(/^[\]}]/gm, " $&"), LENIENT);
  return isObject(data) ? data : {};
}

const FIELD = /^( *)([A-Za-z][\w-]{0,99}):(?: +((?! ).+| ))?$/;
const BOOLEAN_OR_NULL = /^(true|false|null)$/i;
/** Matches values that are certainly literal strings: words, a time, an id, or a quoted string with no escapes. */
const PLAIN_VALUE = /^(?:(?:[A-Za-z]|\d{4}-|[\da-f]{8}-[\da-f]{4}-)(?!.*(?:: | #)).*(?<![: ])|"([^"\\]*)")$/;
const UNUSUAL_CHARACTER = /[^\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd\u{10000}-\u{10ffff}]/u;

/** Most front matter is `key: words`, nested one level at most. This reads it many times faster than the parser. */
export function parseSimpleFields(yaml: string): JsonObject | undefined {
  const text = yaml.replaceAll("\r\n", "\n");
  if (UNUSUAL_CHARACTER.test(text)) return undefined;
  const data: JsonObject = {};
  let parent: { key: string; fields: JsonObject; indent?: string } | undefined;
  for (const line of text.split("\n")) {
    if (!line) continue;
    const [, indent, key, written] = FIELD.exec(line) ?? [];
    const plain = written === undefined ? undefined : PLAIN_VALUE.exec(written);
    if (!key || plain === null || BOOLEAN_OR_NULL.test(key) || BOOLEAN_OR_NULL.test(written ?? "")) return undefined;
    const value = plain?.[1] ?? written ?? null;
    if (indent) {
      if (!parent || indent !== (parent.indent ?? indent)) return undefined;
      parent.indent = indent;
      parent.fields[key] = value;
      data[parent.key] = parent.fields;
    } else {
      data[key] = value;
      parent = value === null ? { key, fields: {} } : undefined;
    }
  }
  return data;
}

const isList = (value: string): boolean =>
  value.startsWith("[") && Array.isArray(tryOrUndefined(() => load(value, LENIENT)));

function repair(yaml: string): string {
  return yaml
    .replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length))
    .replace(/^([a-zA-Z_-]+):[ \t]+(\S.*)$/gm, (line, key: string, value: string) =>
      NEEDS_QUOTES.test(value) && !QUOTED.test(value) && !isList(value) ? `${key}: ${JSON.stringify(value)}` : line,
    );
}

/** Like Claude Code, this retries invalid YAML with tabs replaced by spaces and problematic values quoted. */
export function parseFields(yaml = ""): Fields {
  try {
    return { data: parseSimpleFields(yaml) ?? parse(yaml) };
  } catch (cause) {
    const error = errorMessage(cause).replace(/(?<!\s)\s*(\(\d+:\d+\))?\n.*/s, "");
    const data = tryOrUndefined(() => parse(repair(yaml)));
    return data ? { data, error } : { data: {}, error, unreadable: true };
  }
}
