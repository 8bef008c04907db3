import { escapeRegExp } from "../../system/format.ts";
import type { StartData } from "../document.ts";
import { route } from "./route.ts";

export const start: StartData = JSON.parse(decodeURIComponent(document.body.dataset.start ?? ""));

export const currentProjectDir = (): string => route.get().project ?? start.checkout;

/** The value of `project` in the page's URL. It is empty for the project that `ui` was started in. */
export const projectParam = (root: string): string => (root === start.root ? "" : root);

export const baseName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

function replaceFolder(text: string, folder: string, replacement: string): string {
  return text.replace(new RegExp(`(?<![\\w./~-])${escapeRegExp(folder)}[\\\\/]`, "g"), replacement);
}

/** The memory folder of each project, as the server last reported it. Settings can put it anywhere. */
export const memoryDirs = new Map<string | undefined, string>();

export const abbreviateHome = (text: string): string => replaceFolder(text, start.home, "~/");

/** Shortens each path in a text by making it relative to the project, its memory folder or the home folder. */
export function shortPaths(text: string): string {
  const memoryDir = memoryDirs.get(route.get().project);
  const inProject = start.home.startsWith(currentProjectDir()) ? text : replaceFolder(text, currentProjectDir(), "");
  return abbreviateHome(memoryDir ? replaceFolder(inProject, memoryDir, `…/${baseName(memoryDir)}/`) : inProject);
}

/** Shortens the path of a file that a session edited. A file in another worktree is named from the session's folder. */
export function shortSessionPath(file: string, cwd: string | null): string {
  const shortened = shortPaths(file);
  return cwd && [file, abbreviateHome(file)].includes(shortened)
    ? abbreviateHome(replaceFolder(file, cwd, ""))
    : shortened;
}
