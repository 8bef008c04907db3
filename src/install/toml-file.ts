// No library edits TOML in place, so the table is added and removed as lines, and a parser checks the result.
import { isDeepStrictEqual } from "node:util";
import { parse } from "smol-toml";
import type { FileRegistration } from "../hosts/registration.ts";
import { CarryoverError, causeOf } from "../system/errors.ts";
import { valueAt } from "../system/files.ts";
import type { Editor } from "./editor.ts";

export function tomlEditor({ path, table, values }: Extract<FileRegistration, { format: "toml" }>): Editor {
  const name = table.join(".");
  const spelled = (value: unknown): string =>
    Array.isArray(value) ? `[${value.map(spelled).join(", ")}]` : JSON.stringify(value);
  const lines = [`[${name}]`, ...Object.entries(values).map(([key, value]) => `${key} = ${spelled(value)}`)];
  // The blank line before the header, the header of the table or of one inside it, and its lines up to the last that has a value.
  const section = new RegExp(
    `(?:(?<=\\n)\\r?\\n)?^\\[${table.join("\\.")}(?:\\.[^\\]\\n]*)?\\].*(?:(?:\\r?\\n[ \\t]*(?:#.*)?)*?\\r?\\n[ \\t]*[^\\s#[].*)*(\\r?\\n)?`,
    "gm",
  );

  function ownTable(text: string, fault: string): unknown {
    try {
      return valueAt(parse(text.trimStart()), ...table);
    } catch (cause) {
      throw new CarryoverError("unreadable", `${path} ${fault}: ${causeOf(cause).split("\n", 1)}.`);
    }
  }

  const isCurrent = (found: unknown): boolean =>
    ["command", "args"].every((key) => isDeepStrictEqual(valueAt(found, key), values[key]));

  function remove(text: string, kept: string[]): string {
    if (!ownTable(text, "is not valid TOML") || kept.includes(name)) return text;
    const rest = text.replace(section, "");
    if (ownTable(rest, `cannot lose [${name}]`))
      throw new CarryoverError("unreadable", `In ${path}, ${name} is not a table of its own.`);
    return text.endsWith("\n") ? rest : rest.replace(/\r?\n$/, "");
  }

  return {
    byHand: () => lines.join("\n"),
    keep(text) {
      const found = ownTable(text, "is not valid TOML");
      return found && !isCurrent(found) ? [name] : [];
    },
    remove,
    add(text, kept) {
      const found = ownTable(text, "is not valid TOML");
      if (found && (kept.includes(name) || isCurrent(found))) return text;
      const [rest, eol] = [remove(text, kept), text.includes("\r\n") ? "\r\n" : "\n"];
      const block = lines.join(eol);
      const added =
        rest === "" ? block + eol : rest.endsWith("\n") ? rest + eol + block + eol : rest + eol + eol + block;
      ownTable(added, `cannot take [${name}]`);
      return added;
    },
  };
}
