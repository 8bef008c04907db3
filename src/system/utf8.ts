import { isUtf8 } from "node:buffer";
import { CarryoverError } from "./errors.ts";
import { readBytes } from "./files.ts";

/** UTF-16 without a byte-order mark can be valid UTF-8 too. Its NULs give it away. */
export const isUtf8Text = (bytes: Buffer): boolean => isUtf8(bytes) && !bytes.includes(0);

/**
 * Whether `text`, which was read from `file` as UTF-8, is in another encoding or is binary. Such text is garbled, and
 * secrets in it cannot be masked. UTF-16 shows as NULs. A valid file may hold U+FFFD too, so there the bytes decide.
 */
export const isNotUtf8 = (file: string, text: string): boolean =>
  text.includes("\0") || (text.includes("\ufffd") && !isUtf8(readBytes(file) ?? Buffer.of()));

export function requireUtf8(file: string, text: string): string {
  if (!isNotUtf8(file, text)) return text;
  throw new CarryoverError("unreadable", `${file} is not valid UTF-8 text.`, { hint: "Save it as UTF-8." });
}
