import { isInside } from "../../system/paths.ts";
import type { Document } from "../document.ts";

/** Equal for files that apply to the same work. The index and the notes apply to all of it. */
export const reachOf = ({ file }: Document): string =>
  !file || file.when === "start" ? "" : `${file.folder}\0${file.patterns ?? ""}`;

/** Whether the agent has `wide` whenever it has `narrow`. */
export function comesWith(wide: Document, narrow: Document): boolean {
  if (!reachOf(wide) || reachOf(wide) === reachOf(narrow)) return true;
  return reachOf(narrow) !== "" && !wide.file?.patterns && isInside(wide.file?.folder ?? "", narrow.file?.folder ?? "");
}
