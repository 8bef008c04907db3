// Loaded files, worded for a model.
import type { LoadedFile, Scope } from "../instructions/types.ts";

type PromptFile = Pick<LoadedFile, "path" | "scope" | "content" | "truncated" | "untrusted">;

const OWNERS: Record<Scope, string> = {
  managed: "Instructions from the user's organisation",
  user: "The user's instructions for every project",
  project: "This project's instructions",
  local: "The user's private instructions for this project",
  auto: "The index of notes from earlier sessions (they may be out of date; open one when it bears on the task)",
};

/** One file under a heading that says whose it is. */
export function fileSection({ path, scope, content, truncated }: PromptFile): string {
  const cut = truncated ? "\n\n(The file goes on. Read it for the rest.)" : "";
  return `${OWNERS[scope]}, from ${path}:\n\n${content}${cut}`;
}

/** The text for a model. Untrusted files are left out. */
export const promptText = (files: PromptFile[]): string =>
  files
    .filter((file) => !file.untrusted)
    .map(fileSection)
    .join("\n\n");
