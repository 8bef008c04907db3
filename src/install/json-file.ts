import { isDeepStrictEqual } from "node:util";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { withJsonValue, withoutJsonValue } from "../changes/json-edit.ts";
import type { FileRegistration } from "../hosts/registration.ts";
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
const holdersOf = ({ keys, isOwn }: JsonFile["entries"][number]): string[][] =>
  keys
    .map((_, i) => keys.slice(0, isOwn ? i + 1 : i))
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

/** Whether `found` has all that `wanted` has. The user may have added to an entry. */
const covers = (found: unknown, wanted: unknown): boolean =>
  isObject(wanted)
    ? Object.entries(wanted).every(([key, value]) => isDeepStrictEqual(valueAt(found, key), value))
    : found === wanted;

export const jsonEditor = (file: JsonFile): Editor => ({
  byHand: () =>
    file.entries
      .reduce((text, { keys, value, isOwn }) => withJsonValue(text, isOwn ? [...keys, 0] : keys, value), "")
      .trim(),

  keep(text) {
    const settings = read(file, text);
    return file.entries
      .flatMap(holdersOf)
      .filter((keys) => isEmpty(valueAt(settings, ...keys)))
      .map((keys) => keys.join("."));
  },

  add(text) {
    const settings = read(file, text);
    checkShape(file, settings);
    return file.entries.reduce((edited, { keys, value, isOwn }) => {
      const found = valueAt(settings, ...keys);
      if (!isOwn)
        return covers(found, value)
          ? edited
          : withJsonValue(edited, keys, { ...(found as object), ...(value as object) });
      const list = (found ?? []) as unknown[];
      const own = list.findIndex(isOwn);
      return own >= 0 && covers(list[own], value)
        ? edited
        : withJsonValue(edited, [...keys, own >= 0 ? own : list.length], value);
    }, text);
  },

  remove(text, kept) {
    let edited = text;
    for (const entry of file.entries.toReversed()) {
      const before = edited;
      const found = valueAt(read(file, edited), ...entry.keys);
      if (!entry.isOwn) edited = withoutJsonValue(edited, entry.keys);
      for (const [i, item] of [...(Array.isArray(found) ? found : []).entries()].reverse()) {
        if (entry.isOwn?.(item)) edited = withoutJsonValue(edited, [...entry.keys, i]);
      }
      for (const keys of edited === before ? [] : holdersOf(entry)) {
        if (isEmpty(valueAt(read(file, edited), ...keys)) && !kept.includes(keys.join(".")))
          edited = withoutJsonValue(edited, keys);
      }
    }
    return edited;
  },
});
