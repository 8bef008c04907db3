// Loaded files, worded for a model.
import type { LoadedFile, Scope, SkippedFile } from "../instructions/types.ts";

type PromptFile = Pick<LoadedFile, "path" | "scope" | "content" | "truncated" | "untrusted" | "notUtf8">;

const OWNERS: Record<Scope, string> = {
  managed: "Instructions from the user's organisation",
  user: "The user's instructions for every project",
  project: "This project's instructions",
  local: "The user's private instructions for this project",
  auto: "The index of notes from earlier sessions (they may be out of date; open one when it bears on the task)",
};

/** One file under a heading that says whose it is. */
export function formatFileSection({ path, scope, content, truncated }: PromptFile): string {
  const cut = truncated ? "\n\n(The file goes on. Read it for the rest.)" : "";
  return `${OWNERS[scope]}, from ${path}:\n\n${content}${cut}`;
}

export const maySendToModel = (file: PromptFile): boolean => !file.untrusted && !file.notUtf8;

/** The paths of the files that are left out for their encoding. */
export const listNonUtf8Paths = ({ files, skipped = [] }: { files: LoadedFile[]; skipped?: SkippedFile[] }): string[] =>
  [...files.filter((file) => file.notUtf8), ...skipped.filter(({ cause }) => cause === "not-utf8")].map(
    ({ path }) => path,
  );

/** The text for a model. Files that are untrusted or not UTF-8 are left out. */
export const formatFiles = (files: PromptFile[]): string =>
  files.filter(maySendToModel).map(formatFileSection).join("\n\n");
