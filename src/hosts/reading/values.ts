// No host guarantees its transcript format, so every field is read as if it might have any type.
import { isObject, type JsonObject } from "../../system/files.ts";

export const asText = (value: unknown): string => (typeof value === "string" ? value : "");
export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asObjects = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);

export const pickStrings = (...values: unknown[]): string[] =>
  values.flat().filter((value) => typeof value === "string");

const ISO_TIME = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;

/** Converts a date or a count of milliseconds to ISO 8601. Anything else gives an empty string. */
export function asTime(value: unknown): string {
  if (typeof value === "string" && ISO_TIME.test(value)) return value;
  const date = new Date(typeof value === "string" || typeof value === "number" ? value : Number.NaN);
  return Number.isNaN(date.getTime()) ? "" : date.toISOString();
}

/** Returns the texts in a message's content, which is one string or a list of parts. Thoughts are left out. */
export function extractTexts(content: unknown): string[] {
  const parts: unknown[] = Array.isArray(content) ? content : [content];
  return parts.map((part) => asText(isObject(part) && !part.thought ? part.text : part)).filter(Boolean);
}

/** Parses a JSON object, or returns undefined. It skips a leading byte-order mark and the NULs that a crash leaves. */
export function parseRecord(text: string): JsonObject | undefined {
  const start = text.indexOf("{");
  try {
    return start < 0 ? undefined : JSON.parse(text.slice(start));
  } catch {
    return undefined;
  }
}

/** Returns a function that removes each closed block of these tags from a text. */
export function createTagRemover(...tags: string[]): (text: string) => string {
  return (whole) =>
    tags.reduce((text, tag) => {
      let [kept, from] = ["", 0];
      for (;;) {
        const open = text.indexOf(`<${tag}>`, from);
        const close = open < 0 ? -1 : text.indexOf(`</${tag}>`, open);
        if (close < 0) return kept + text.slice(from);
        kept += text.slice(from, open);
        from = close + tag.length + 3;
      }
    }, whole);
}

/** The FNV-1a hash. It tells texts apart, but it is not cryptographic. */
export function hashText(text: string, hash = 0x811c9dc5): number {
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}

/** Adds the hash of `key` to `recent`, which keeps the last `limit` hashes. Returns false if it was already there. */
export function rememberIfNew(recent: number[], key: string, limit = 32): boolean {
  const hash = hashText(key);
  if (recent.includes(hash)) return false;
  if (recent.push(hash) > limit) recent.shift();
  return true;
}

/** The paths that a patch in the `apply_patch` format changes. */
export const patchedPaths = (patch: unknown): string[] =>
  Array.from(asText(patch).matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm), ([, file = ""]) =>
    file.trim(),
  );
