import path from "node:path";
import { resolveImports } from "../../instructions/imports.ts";
import { splitLines } from "../../markdown/lines.ts";
import { formatLink } from "../../markdown/links.ts";
import { parseLoadedText } from "../../markdown/loaded-text.ts";
import { realPath, relativePosix, resolveFrom } from "../../system/paths.ts";
import { withoutCodeSpans } from "../../text/code-spans.ts";
import { findMarkedRegions } from "./regions.ts";

/** Matches an import without the punctuation or emphasis after it. */
const MENTION = /(?<![a-zA-Z0-9])@((?:\\ |[^\s`*<[\]#@]){0,1000}\.md)(#[\w-]*)?/g;

/**
 * Replaces every import of `rule` in the text of `file` with a plain link. Both are real paths. Returns undefined if an
 * import is in a generated region, or is written in a way that cannot be replaced.
 */
export async function unlinkImports(text: string, file: string, rule: string, home: string) {
  const [dir, lines, isMarked] = [path.dirname(file), splitLines(text), findMarkedRegions(text)];
  const isRule = (written = ""): boolean => realPath(resolveFrom(dir, written.replaceAll("\\ ", " "), home)) === rule;
  // Only the first import of each spelling is listed, so this repeats until none is left.
  for (;;) {
    const imports = await resolveImports(await parseLoadedText(lines.join("")), dir, home);
    const found = imports.find((one) => one.state === "found" && realPath(one.path) === rule);
    if (!found) return lines.join("");
    const line = lines[found.line - 1] ?? "";
    const mention = [...withoutCodeSpans(line).matchAll(MENTION)].find(([, written]) => isRule(written));
    if (!mention || isMarked(found.line)) return undefined;
    const [before, after] = [line.slice(0, mention.index), line.slice(mention.index + mention[0].length)];
    const label = mention[0].slice(1).replaceAll("\\ ", " ");
    const isLinked = before.lastIndexOf("[") > before.lastIndexOf("]") && after.includes("](");
    lines[found.line - 1] = before + (isLinked ? label : formatLink(label, relativePosix(dir, found.path))) + after;
  }
}
