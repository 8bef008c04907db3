// Which of a project's files a session may read and change.
import { isUtf8 } from "node:buffer";
import { landingOf } from "../changes/landing.ts";
import { CarryoverError } from "../system/errors.ts";
import { MIB, readBytes } from "../system/files.ts";
import { isInside, relativePosix } from "../system/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Whoever can write these can run commands. */
const GUARDED = /(^|\/)(\.git(\/|$)|\.claude\/settings(\.local)?\.json$|\.mcp\.json$)/i;

export function checkReadable({ checkout }: Workspace, file: string): void {
  if (!file.includes("\0") && isInside(checkout, landingOf(file))) return;
  throw new CarryoverError(
    "forbidden",
    `${file} lies outside the project and the memory folder, or links out of them.`,
  );
}

export function checkWritable(workspace: Workspace, file: string): void {
  checkReadable(workspace, file);
  if (![file, landingOf(file)].some((name) => GUARDED.test(relativePosix(workspace.checkout, name)))) return;
  throw new CarryoverError(
    "forbidden",
    `${file} belongs to git or to the agent's settings, so only the user changes it.`,
  );
}

/** The text of a file, or null if there is none. Any other bytes would not survive being written back. */
export function readExactly(file: string): string | null {
  const bytes = readBytes(file, 32 * MIB);
  if (!bytes || isUtf8(bytes)) return bytes?.toString() ?? null;
  throw new CarryoverError("unreadable", `${file} is not UTF-8 text.`);
}
