import { CORE_SCHEMA, defineScalarTag, load, mergeTag, NOT_RESOLVED } from "js-yaml";
import { causeOf } from "../system/errors.ts";
import { isObject, type JsonObject } from "../system/files.ts";

export interface Fields {
  data: JsonObject;
  /** Why the text is not valid YAML. Unless it is also `unreadable`, a second try still gave `data`. */
  error?: string;
  unreadable?: true;
}

const AWKWARD = /[{}[\]*&#!|>%@`]|: /;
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

function isList(value: string): boolean {
  try {
    return value.startsWith("[") && Array.isArray(load(value, LENIENT));
  } catch {
    return false;
  }
}

function repair(yaml: string): string {
  return yaml
    .replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length))
    .replace(/^([a-zA-Z_-]+):[ \t]+(\S.*)$/gm, (line, key: string, value: string) =>
      AWKWARD.test(value) && !QUOTED.test(value) && !isList(value) ? `${key}: ${JSON.stringify(value)}` : line,
    );
}

/** Reads front matter as Claude Code does: if it does not parse, once more with tabs as spaces and awkward values quoted. */
export function parseFields(yaml = ""): Fields {
  try {
    return { data: parse(yaml) };
  } catch (cause) {
    const error = causeOf(cause).replace(/\s*(\(\d+:\d+\))?\n.*/s, "");
    try {
      return { data: parse(repair(yaml)), error };
    } catch {
      return { data: {}, error, unreadable: true };
    }
  }
}
