// No transcript format is a promise, so every field is read as if it might be anything.
import { isObject, type JsonObject } from "../../system/files.ts";

export const asText = (value: unknown): string => (typeof value === "string" ? value : "");
export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asObjects = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);

const ISO_TIME = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;

/** A date or a count of milliseconds in ISO 8601; empty for anything else. */
export function asTime(value: unknown): string {
  if (typeof value === "string" && ISO_TIME.test(value)) return value;
  const date = new Date(typeof value === "string" || typeof value === "number" ? value : Number.NaN);
  return Number.isNaN(date.getTime()) ? "" : date.toISOString();
}

/** The pieces of text in a message's content, which is one string or a list of parts. Thoughts are left out. */
export function textsOf(content: unknown): string[] {
  const parts: unknown[] = Array.isArray(content) ? content : [content];
  return parts.map((part) => asText(isObject(part) && !part.thought ? part.text : part)).filter(Boolean);
}

/** The object in a JSON text, if it holds one. A byte-order mark before it, or the NULs that a crash leaves, are fine. */
export function parseRecord(text: string): JsonObject | undefined {
  const start = text.indexOf("{");
  try {
    return start < 0 ? undefined : JSON.parse(text.slice(start));
  } catch {
    return undefined;
  }
}

/** A function that removes each closed block of these tags from a text. */
export function blockRemover(...tags: string[]): (text: string) => string {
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

/** FNV-1a. It tells texts apart; it does not protect them. */
export function hashOf(text: string, hash = 0x811c9dc5): number {
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}

/** Whether `key` is missing from `recent`, a list of the hashes of the last `limit` keys, which it then joins. */
export function isNew(recent: number[], key: string, limit = 32): boolean {
  const hash = hashOf(key);
  if (recent.includes(hash)) return false;
  if (recent.push(hash) > limit) recent.shift();
  return true;
}

/** The paths that a patch in the `apply_patch` format changes. */
export const patchedPaths = (patch: unknown): string[] =>
  Array.from(asText(patch).matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm), ([, file = ""]) => file);
