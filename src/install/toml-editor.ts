// No library edits TOML in place, so the table is added and removed as lines, and a parser checks the result.
import { parse } from "smol-toml";
import type { FileRegistration } from "../hosts/registration.ts";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { valueAt } from "../system/files.ts";
import { escapeRegExp } from "../system/format.ts";
import type { SettingsEditor } from "./editor.ts";
import { findOtherServers, isCarryoverServer, isSameServer, usesLauncher } from "./server-entry.ts";

/** Matches a table or one nested in it: the blank line before it, its header, and its lines up to the last value. */
const tablePattern = (table: string[]): RegExp =>
  new RegExp(
    `(?:(?<=\\n)\\r?\\n)?^\\[${table.map((key) => `"?${escapeRegExp(key)}"?`).join("\\.")}(?:\\.[^\\]\\n]*)?\\].*(?:(?:\\r?\\n[ \\t]*(?:#.*)?)*?\\r?\\n[ \\t]*[^\\s#[].*)*(\\r?\\n)?`,
    "gm",
  );

type TomlFile = Extract<FileRegistration, { format: "toml" }>;

export function createTomlEditor({ path, table, values }: TomlFile): SettingsEditor {
  const name = table.join(".");
  const formatValue = (value: unknown): string =>
    Array.isArray(value) ? `[${value.map(formatValue).join(", ")}]` : JSON.stringify(value);
  const lines = [`[${name}]`, ...Object.entries(values).map(([key, value]) => `${key} = ${formatValue(value)}`)];

  function parseOrThrow(text: string, problem = "is not valid TOML"): unknown {
    try {
      return parse(text.trimStart());
    } catch (cause) {
      throw new CarryoverError("unreadable", `${path} ${problem}: ${errorMessage(cause).split("\n", 1)}.`);
    }
  }

  function withoutTable(text: string, keys: string[]): string {
    if (!valueAt(parseOrThrow(text), ...keys)) return text;
    const [rest, header] = [text.replace(tablePattern(keys), ""), keys.join(".")];
    if (valueAt(parseOrThrow(rest, `would be invalid without [${header}]`), ...keys))
      throw new CarryoverError("unreadable", `In ${path}, ${header} is not a table of its own.`);
    return text.endsWith("\n") ? rest : rest.replace(/\r?\n$/, "");
  }

  return {
    formatEntries: () => lines.join("\n"),
    findUserParts(text) {
      const found = valueAt(parseOrThrow(text), ...table);
      return found && !usesLauncher(found) && !isSameServer(found, values) ? [name] : [];
    },
    remove(text, kept) {
      const renamed = findOtherServers(parseOrThrow(text), table, usesLauncher);
      return [...(kept.includes(name) ? [] : [table]), ...renamed].reduce(withoutTable, text);
    },
    add(text, kept) {
      const settings = parseOrThrow(text);
      const found = valueAt(settings, ...table);
      if (found && (kept.includes(name) || isSameServer(found, values))) return text;
      if (!found && findOtherServers(settings, table, isCarryoverServer).length > 0) return text;
      const [rest, eol] = [withoutTable(text, table), text.includes("\r\n") ? "\r\n" : "\n"];
      const block = lines.join(eol);
      const added =
        rest === "" ? block + eol : rest.endsWith("\n") ? rest + eol + block + eol : rest + eol + eol + block;
      parseOrThrow(added, `would be invalid with [${name}] added`);
      return added;
    },
  };
}
