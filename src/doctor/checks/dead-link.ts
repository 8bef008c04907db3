import fs from "node:fs";
import path from "node:path";
import { countLineEnds } from "../../markdown/lines.ts";
import { entryTarget, findEntryLink, type IndexBlock, startsEntry } from "../../notes/index/entries.ts";
import { redirectLink, replaceLinks, withoutLinksTo } from "../../notes/index/rewrite-links.ts";
import { isIndexFile } from "../../notes/names.ts";
import { addTo } from "../../system/collections.ts";
import { isInside, relativePosix } from "../../system/paths.ts";
import type { Check, Problem } from "../check.ts";
import type { Document } from "../document.ts";
import { readFileTree } from "../evidence/file-tree.ts";
import { readBlocks } from "../evidence/note-index.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";

type Link = IndexBlock["links"][number];

const looseName = (file: string): string =>
  path
    .basename(file.replaceAll("\\", "/"))
    .toLowerCase()
    .replace(/[\s_-]+/g, "-");

/** Each note by its name, whatever its folder, case and dashes. Null where two share one. */
const byLooseName = memoize(({ notes }: ProjectMemory) => {
  const named = new Map<string, string | null>();
  for (const { path } of notes) named.set(looseName(path), named.has(looseName(path)) ? null : path);
  return named;
});

/** A link may be written from the project's folder, or lead to a file that is no note. */
function isMissing(subject: ProjectMemory, from: string, { file }: Link): boolean {
  if (!isInside(subject.folder?.dir ?? "", file) || subject.documentsByPath.has(file)) return false;
  if (subject.unread.some((unread) => unread.path === file)) return false;
  const inProject = path.join(subject.workspace.checkout, path.relative(path.dirname(from), file));
  return !fs.existsSync(file) && !fs.existsSync(inProject);
}

/** Double brackets and file names occur in code and prose too, so they count only where they head an entry. */
function namesNote(subject: ProjectMemory, block: IndexBlock, link: Link): boolean {
  if (findEntryLink(block) !== link || !startsEntry(block.text, link)) return false;
  if (link.form === "wiki") return /^[\p{L}\p{N}][\p{L}\p{N} _/-]*\.md$/u.test(link.target);
  const isKnown = byLooseName(subject).has(looseName(link.target)) || readFileTree(subject).byName.has(link.target);
  return /^[a-z\d][\w-]*\.md$/.test(link.target) && !isKnown;
}

/** What to do about a link to a missing file, or nothing where it may be no link at all. */
function remedyFor(
  subject: ProjectMemory,
  from: string,
  block: IndexBlock,
  link: Link,
): Omit<Problem, "path" | "message"> | undefined {
  const dir = subject.folder?.dir ?? "";
  const isIndex = isIndexFile(dir, from);
  // In a note, `[[name]]` may stand for one that is yet to be written.
  if (link.form === "wiki" && !isIndex) return undefined;
  const meant = link.form !== "bare" && byLooseName(subject).get(looseName(link.file));
  if (meant) return { fix: `Link to ${relativePosix(dir, meant)} instead.`, repairable: true };
  if (link.form === "wiki" || link.form === "bare") {
    return namesNote(subject, block, link) ? { fix: "Remove the entry, or bring the note back." } : undefined;
  }
  const isEntry = isIndex && entryTarget(block) === link.file;
  const removes = (isEntry ? block.text : block.text.slice(link.start, link.end)).trim();
  if (isEntry) return { fix: `Bring the note back, or remove its entry: ${removes}`, removes, repairable: true };
  const kept = link.label && ", and keep its text";
  return { fix: `Remove the link${kept}: ${removes}`, removes, repairable: true };
}

function* deadLinksIn(subject: ProjectMemory, document: Document): Generator<Problem> {
  let firstLine = 1;
  for (const block of readBlocks(document)) {
    for (const link of block.links) {
      const remedy = isMissing(subject, document.path, link) && remedyFor(subject, document.path, block, link);
      if (!remedy) continue;
      const name = relativePosix(subject.folder?.dir ?? "", link.file);
      const message = `${name} is missing, so the agent that follows this link finds nothing.`;
      const line = firstLine + countLineEnds(block.text, 0, link.start);
      yield { path: document.path, line, target: link.file, message, ...remedy };
    }
    firstLine += countLineEnds(block.text);
  }
}

export default {
  code: "dead-link",
  severity: "error",
  *find(subject) {
    for (const index of subject.indexes) yield* deadLinksIn(subject, index);
    for (const note of subject.notes) if (/\][(:]/.test(note.text)) yield* deadLinksIn(subject, note);
  },
  async repair(draft, problems, subject) {
    const byFile = new Map<string, Problem[]>();
    for (const problem of problems)
      if (!(await draft.exists(problem.target ?? ""))) addTo(byFile, problem.path, problem);
    for (const [file, own] of byFile) {
      const text = await draft.read(file);
      if (text === null) continue;
      const gone = new Set(own.map(({ target = "" }) => target));
      const mended = replaceLinks(file, text, (target, link) => {
        const meant = gone.has(target) && link.form !== "bare" && byLooseName(subject).get(looseName(target));
        return meant ? redirectLink(file, link, meant) : undefined;
      });
      // Only what a finding has quoted is removed. Another line may link to the same file, and be silenced or rejected.
      const shown = new Set(own.map(({ removes }) => removes));
      await draft.write(
        file,
        withoutLinksTo(subject.folder?.dir ?? "", file, mended, gone, (words) => shown.has(words)),
      );
    }
  },
} satisfies Check;
