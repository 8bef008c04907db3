import type { LoadedFile } from "../instructions/types.ts";
import { splitFrontMatter } from "../markdown/front-matter.ts";
import { countLineEnds } from "../markdown/lines.ts";
import type { ParsedNote } from "../notes/parse.ts";
import { splitNote } from "../notes/split.ts";
import { findSecrets, MASK, type Secret } from "../secrets/index.ts";
import { isInside } from "../system/paths.ts";
import { scanLines, type TextLine } from "./lines.ts";

/** A file that the checks read. */
export interface Document {
  path: string;
  /** The text as it is stored. Never quote from it, because it may contain secrets. */
  text: string;
  /** The text after the front matter, with secrets masked. */
  lines: TextLine[];
  secrets: Secret[];
  /** How the file loads. Only instruction files have this. */
  file?: Pick<LoadedFile, "realPath" | "scope" | "when" | "folder" | "rule" | "patterns">;
}

export interface InstructionDocument extends Document {
  file: LoadedFile;
}

/** A note is parsed after its secrets are replaced by a plain word, which keeps its YAML valid. */
export type NoteDocument = Document & ParsedNote;

/** Replaces each secret with the mask. Line breaks inside a secret are kept, so that line numbers stay correct. */
export function maskKeepingLines(text: string, secrets: Secret[], mask = MASK): string {
  const parts = secrets.map(({ range: [start, end] }, i) => {
    return text.slice(secrets[i - 1]?.range[1] ?? 0, start) + mask + "\n".repeat(countLineEnds(text, start, end));
  });
  return parts.join("") + text.slice(secrets.at(-1)?.range[1] ?? 0);
}

/** Returns the lines of `body`, which is the end of `text`, numbered as in `text`. */
export const scanBody = (text: string, body: string): TextLine[] =>
  scanLines(body, countLineEnds(text, 0, text.length - body.length) + 1);

export async function parseDocument(path: string, text: string, kind: "note" | "loaded"): Promise<Document> {
  const secrets = await findSecrets(text);
  const safe = maskKeepingLines(text, secrets);
  const { body } = kind === "note" ? splitNote(safe) : splitFrontMatter(safe);
  return { path, text, secrets, lines: scanBody(safe, body) };
}

/** Windows PowerShell writes UTF-16 by default. Read as UTF-8, its ASCII characters have NULs between them. */
export const isUtf16 = (text: string): boolean => text.includes("\0");

/** Files that load in the same situations get the same key. It is "" for files that always apply, such as notes. */
export function loadingScope({ file }: Document): string {
  if (!file || file.when === "start") return "";
  const patterns = file.patterns?.map((pattern) => pattern.replace(/^\*\*\//, "").replace(/\/\*\*(?:\/\*)?$/, ""));
  return `${file.folder}\0${patterns?.sort() ?? ""}`;
}

/** Whether `wide` is always loaded when `narrow` is. */
export function isLoadedWhenever(wide: Document, narrow: Document): boolean {
  const [wideScope, narrowScope] = [loadingScope(wide), loadingScope(narrow)];
  if (!wideScope || wideScope === narrowScope) return true;
  return narrowScope !== "" && !wide.file?.patterns && isInside(wide.file?.folder ?? "", narrow.file?.folder ?? "");
}
