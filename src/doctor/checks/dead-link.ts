import fs from "node:fs";
import path from "node:path";
import { entryTarget, findEntryLink, startsEntry } from "../../notes/index/entries.ts";
import { redirectLink, replaceLinks, withoutLinksTo } from "../../notes/index/rewrite-links.ts";
import { isIndexFile } from "../../notes/names.ts";
import { addTo } from "../../system/collections.ts";
import { isInside, relativePosix } from "../../system/paths.ts";
import type { Check, Problem } from "../check.ts";
import { readFileTree } from "../evidence/checkout/file-tree.ts";
import { type FoundLink, listLinks } from "../evidence/files/links.ts";
import { isGlobal, memoize, type ProjectMemory } from "../project-memory.ts";

const looseName = (file: string): string =>
  path
    .basename(file.replaceAll("\\", "/"))
    .toLowerCase()
    .replace(/[\s_-]+/g, "-");

/** Maps note names, ignoring folder, case and dashes, to paths. The path is null if two notes share the name. */
const byLooseName = memoize(({ notes }: ProjectMemory) => {
  const named = new Map<string, string | null>();
  for (const { path } of notes) named.set(looseName(path), named.has(looseName(path)) ? null : path);
  return named;
});

/** A link is not dead if it resolves from the project's folder, or leads to a file that is not a note. */
function isMissing(memory: ProjectMemory, { from, link: { file } }: FoundLink): boolean {
  if (!isInside(memory.folder?.dir ?? "", file) || memory.documentsByPath.has(file)) return false;
  if (memory.unread.some((unread) => unread.path === file)) return false;
  const inProject = path.join(memory.workspace.checkout, path.relative(path.dirname(from), file));
  return !fs.existsSync(file) && (isGlobal(memory) || !fs.existsSync(inProject));
}

/** `[[name]]` and bare file names also occur in code and prose, so they count only at the start of an entry. */
function namesNote(memory: ProjectMemory, { block, link }: FoundLink): boolean {
  if (findEntryLink(block) !== link || !startsEntry(block.text, link)) return false;
  if (link.form === "wiki") return /^[\p{L}\p{N}][\p{L}\p{N} _/-]*\.md$/u.test(link.target);
  if (isGlobal(memory)) return false;
  const isKnown = byLooseName(memory).has(looseName(link.target)) || readFileTree(memory).byName.has(link.target);
  return /^[a-z\d][\w-]*\.md$/.test(link.target) && !isKnown;
}

/** Returns the fix for a link to a missing file, or undefined if the text may not be a link at all. */
function suggestFix(memory: ProjectMemory, found: FoundLink) {
  const { from, block, link } = found;
  const dir = memory.folder?.dir ?? "";
  const isIndex = isIndexFile(dir, from);
  // In a note, `[[name]]` may refer to a note that has not been written yet.
  if (link.form === "wiki" && !isIndex) return undefined;
  const intended = link.form !== "bare" && byLooseName(memory).get(looseName(link.file));
  if (intended) return { fix: `Link to ${relativePosix(dir, intended)} instead.`, repairable: true };
  if (link.form === "wiki" || link.form === "bare") {
    return namesNote(memory, found) ? { fix: "Remove the entry, or restore the note." } : undefined;
  }
  const isEntry = isIndex && entryTarget(block) === link.file;
  const removes = (isEntry ? block.text : block.text.slice(link.start, link.end)).trim();
  if (isEntry) return { fix: `Restore the note, or remove its entry: ${removes}`, removes, repairable: true };
  const kept = link.label && ", and keep its text";
  return { fix: `Remove the link${kept}: ${removes}`, removes, repairable: true };
}

export default {
  code: "dead-link",
  severity: "error",
  *find(memory) {
    for (const found of listLinks(memory)) {
      const suggestion = isMissing(memory, found) && suggestFix(memory, found);
      if (!suggestion) continue;
      const { from, line, link } = found;
      const message = `${relativePosix(memory.folder?.dir ?? "", link.file)} is missing, so this link leads nowhere.`;
      yield { path: from, line, target: link.file, message, ...suggestion };
    }
  },
  async repair(draft, problems, memory) {
    const byFile = new Map<string, Problem[]>();
    for (const problem of problems)
      if (!(await draft.exists(problem.target ?? ""))) addTo(byFile, problem.path, problem);
    for (const [file, fileProblems] of byFile) {
      const text = await draft.read(file);
      if (text === null) continue;
      const missing = new Set(fileProblems.map(({ target = "" }) => target));
      const corrected = replaceLinks(file, text, (target, link) => {
        const intended = missing.has(target) && link.form !== "bare" && byLooseName(memory).get(looseName(target));
        return intended ? redirectLink(file, link, intended) : undefined;
      });
      // Remove only what a finding quoted. Another link to the same file may have had its finding silenced or rejected.
      const quoted = new Set(fileProblems.map(({ removes }) => removes));
      const repaired = withoutLinksTo(memory.folder?.dir ?? "", file, corrected, missing, (words) => quoted.has(words));
      await draft.write(file, repaired);
    }
  },
} satisfies Check;
