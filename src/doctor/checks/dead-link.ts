import fs from "node:fs";
import path from "node:path";
import type { DeadLink } from "../../notes/index/reach.ts";
import { redirected, replaceLinks, withoutLinksTo } from "../../notes/index/unlist.ts";
import { isIndexFile } from "../../notes/names.ts";
import { relativePosix } from "../../system/paths.ts";
import type { Check, Problem } from "../check.ts";
import { linksOf } from "../evidence/note-index.ts";
import { treeOf } from "../evidence/tree.ts";
import { documentsByPath, type Subject, shared } from "../subject.ts";

const looseName = (file: string): string =>
  path
    .basename(file.replaceAll("\\", "/"))
    .toLowerCase()
    .replace(/[\s_-]+/g, "-");

/** Each note by its name, whatever its folder, case and dashes. Null where two share one. */
const byLooseName = shared(({ notes }: Subject) => {
  const named = new Map<string, string | null>();
  for (const { path } of notes) named.set(looseName(path), named.has(looseName(path)) ? null : path);
  return named;
});

/** A link may be written from the project's folder, or lead to a file that is no note. */
function leadsSomewhere({ workspace }: Subject, { path: from, target }: DeadLink): boolean {
  const name = path.relative(path.dirname(from), target);
  return fs.existsSync(target) || fs.existsSync(path.join(workspace.checkout, name));
}

/** An entry that names its note with no link, or a link's definition. In capitals it is one of the project's files. */
const NAMED = /^\s*(?:[-*+] +[`*]*|\[[^\]]+\]: +)([a-z\d][\w-]*\.md)[`*]*(?::| +[—–-] |\s*$)/;

function* deadNames(subject: Subject): Generator<Problem> {
  for (const { path: file, lines } of subject.indexes) {
    for (const { line, text, fence } of lines) {
      const name = fence === undefined && NAMED.exec(text)?.[1];
      if (!name || byLooseName(subject).has(looseName(name)) || treeOf(subject).byName.has(name)) continue;
      const target = path.join(path.dirname(file), name);
      if (documentsByPath(subject).has(target)) continue;
      const message = `${name} is missing, so the agent that looks for it finds nothing.`;
      yield { path: file, line, target, message, fix: "Remove the entry, or bring the note back." };
    }
  }
}

export default {
  code: "dead-link",
  severity: "error",
  async find(subject) {
    const dir = subject.folder?.dir ?? "";
    const dead = (await linksOf(subject)).dead.filter((link) => !leadsSomewhere(subject, link));
    const links = dead.map((link) => {
      const meant = byLooseName(subject).get(looseName(link.target));
      const removal = isIndexFile(dir, link.path) ? "Remove the entry, or bring the note back." : "Remove the link.";
      return {
        ...link,
        message: `${relativePosix(dir, link.target)} is missing, so the agent that follows this link finds nothing.`,
        fix: meant ? `Link to ${relativePosix(dir, meant)} instead.` : removal,
        repairable: true,
      };
    });
    return [...links, ...deadNames(subject)];
  },
  async repair(draft, problems, subject) {
    const dir = subject.folder?.dir ?? "";
    const gone = new Set<string>();
    for (const { target = "" } of problems) if (!(await draft.exists(target))) gone.add(target);
    for (const file of new Set(problems.map((problem) => problem.path))) {
      const text = await draft.read(file);
      if (text === null) continue;
      const mended = replaceLinks(file, text, (target, link) => {
        const meant = gone.has(target) && byLooseName(subject).get(looseName(target));
        return meant ? redirected(file, link, meant) : undefined;
      });
      await draft.write(file, withoutLinksTo(dir, file, mended, gone));
    }
  },
} satisfies Check;
