import { withLineFeeds } from "../markdown/lines.ts";
import { findSecrets } from "../secrets/index.ts";
import { CarryoverError } from "../system/errors.ts";
import { checkSize } from "./format.ts";

/** Refuses text that is too large, is binary, or has a secret that the file did not have `before`. */
export async function validateText(text: string, before: string | null = null): Promise<void> {
  if (text.length > (before?.length ?? 0)) checkSize(text);
  if (text.includes("\0")) {
    throw new CarryoverError("bad-input", "The text has NUL bytes in it.", { hint: "Give it as UTF-8 text." });
  }
  const secret = (await findSecrets(text)).find(({ range }) => !before?.includes(text.slice(...range)));
  if (!secret) return;
  throw new CarryoverError("secret", `Nothing was saved: line ${secret.line} contains a secret (${secret.kind}).`, {
    hint: "Memory is plain text that is sent to a model. Say where the secret is kept instead.",
  });
}

export async function normalizeAndValidate(given: unknown): Promise<string> {
  const text = typeof given === "string" ? withLineFeeds(Buffer.from(given).toString()).trim() : "";
  if (!text) throw new CarryoverError("bad-input", "There is nothing to remember.", { hint: "Give some text." });
  await validateText(text);
  return text;
}
