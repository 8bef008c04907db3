import { isUtf8 } from "node:buffer";
import { CarryoverError } from "./errors.ts";
import { readBytes } from "./files.ts";

/** UTF-16 without a byte order mark can also be valid UTF-8, so it is recognised by its NUL bytes. */
export const isUtf8Text = (bytes: Buffer): boolean => isUtf8(bytes) && !bytes.includes(0);

/**
 * Whether `text`, which was read from `file` as UTF-8, is in another encoding or is binary. Such text is garbled, and
 * secrets in it cannot be masked. UTF-16 contains NULs. Valid UTF-8 may contain U+FFFD, so then the bytes are checked.
 */
export const isNotUtf8 = (file: string, text: string): boolean =>
  text.includes("\0") || (text.includes("\ufffd") && !isUtf8(readBytes(file) ?? Buffer.of()));

export function requireUtf8(file: string, text: string): string {
  if (!isNotUtf8(file, text)) return text;
  throw new CarryoverError("unreadable", `${file} is not valid UTF-8 text.`, { hint: "Save it as UTF-8." });
}
