import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { type JsonPath, withJsonValue, withoutJsonValue } from "../changes/json-edit.ts";
import type { FileRegistration, JsonEntry } from "../hosts/registration.ts";
import { CarryoverError } from "../system/errors.ts";
import { isObject, parseJsonObject, valueAt } from "../system/files.ts";
import type { Editor } from "./editor.ts";

type JsonFile = Extract<FileRegistration, { entries: unknown }>;

function read({ format, path }: JsonFile, text: string): unknown {
  if (format === "json") return parseJsonObject(text, path);
  const errors: ParseError[] = [];
  const value: unknown = parse(text.trim(), errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0])
    throw new CarryoverError("unreadable", `${path} is not valid JSON: ${printParseErrorCode(errors[0].error)}.`);
  return value ?? {};
}

const isEmpty = (value: unknown): boolean =>
  (isObject(value) || Array.isArray(value)) && Object.keys(value).length === 0;

/** The paths of the objects and lists that hold an entry, innermost first. */
const holdersOf = ({ keys, ownIn }: JsonEntry): string[][] =>
  keys
    .map((_, i) => keys.slice(0, ownIn ? i + 1 : i))
    .filter((path) => path.length > 0)
    .reverse();

function checkShape(file: JsonFile, settings: unknown): void {
  for (const entry of file.entries) {
    for (const keys of [...holdersOf(entry), []]) {
      const [value, isList] = [valueAt(settings, ...keys), keys.length === entry.keys.length];
      if (value === undefined || (isList ? Array.isArray(value) : isObject(value))) continue;
      throw new CarryoverError(
        "unreadable",
        `In ${file.path}, "${keys.join(".")}" is not ${isList ? "a list" : "an object"}.`,
      );
    }
  }
}

/** The paths of what the settings have of an entry, last first, so that removing one moves no other. */
function foundIn(settings: unknown, { keys, ownIn }: JsonEntry): JsonPath[] {
  const found = valueAt(settings, ...keys);
  if (!ownIn) return found === undefined ? [] : [keys];
  return (Array.isArray(found) ? found : [])
    .flatMap((item, i) => ownIn(item).map((inner) => [...keys, i, ...inner]))
    .reverse();
}

/** Whether the settings run carryover as the entry would. The user may have changed the rest of it. */
function isCurrent(settings: unknown, { keys, value }: JsonEntry): boolean {
  const launch = [value, ...[valueAt(value, "hooks")].flat()].flatMap((part) => [
    valueAt(part, "command"),
    valueAt(part, "args"),
  ]);
  const found = JSON.stringify(valueAt(settings, ...keys));
  return launch.some(Boolean) && launch.every((part) => !part || found?.includes(JSON.stringify(part)));
}

const markOf = ({ keys }: JsonEntry): string => `the user's ${keys.join(".")}`;

export const jsonEditor = (file: JsonFile): Editor => ({
  byHand: () =>
    file.entries
      .reduce((text, { keys, value, ownIn }) => withJsonValue(text, ownIn ? [...keys, 0] : keys, value), "")
      .trim(),

  keep(text) {
    const settings = read(file, text);
    const empty = file.entries.flatMap(holdersOf).filter((keys) => isEmpty(valueAt(settings, ...keys)));
    const byHand = file.entries.filter((entry) => foundIn(settings, entry).length > 0 && !isCurrent(settings, entry));
    return [...empty.map((keys) => keys.join(".")), ...byHand.map(markOf)];
  },

  add(text, kept) {
    const settings = read(file, text);
    checkShape(file, settings);
    return file.entries.reduce((edited, entry) => {
      const { keys, value, ownIn } = entry;
      const found = foundIn(settings, entry);
      if (found.length > 0 && (kept.includes(markOf(entry)) || typeof value === "string" || isCurrent(settings, entry)))
        return edited;
      if (!ownIn)
        return withJsonValue(edited, keys, { ...(valueAt(settings, ...keys) as object), ...(value as object) });
      return withJsonValue(found.reduce(withoutJsonValue, edited), [...keys, Infinity], value);
    }, text);
  },

  remove(text, kept) {
    let edited = text;
    for (const entry of file.entries.toReversed()) {
      const found = kept.includes(markOf(entry)) ? [] : foundIn(read(file, edited), entry);
      edited = found.reduce(withoutJsonValue, edited);
      for (const keys of found.length > 0 ? holdersOf(entry) : []) {
        if (isEmpty(valueAt(read(file, edited), ...keys)) && !kept.includes(keys.join(".")))
          edited = withoutJsonValue(edited, keys);
      }
    }
    return edited;
  },
});
