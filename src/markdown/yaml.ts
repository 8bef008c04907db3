import { load } from "js-yaml";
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

function parse(yaml: string): JsonObject {
  // With `json`, a repeated key takes its last value.
  const data = /^\s*[^#\s]/m.test(yaml) ? load(yaml, { json: true }) : undefined;
  return isObject(data) ? data : {};
}

function repair(yaml: string): string {
  return yaml
    .replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length))
    .replace(/^([a-zA-Z_-]+):[ \t]+(\S.*)$/gm, (line, key: string, value: string) =>
      AWKWARD.test(value) && !QUOTED.test(value) ? `${key}: ${JSON.stringify(value)}` : line,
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
