import fs from "node:fs";
import path from "node:path";
import type { DeadLink } from "../../notes/index/reach.ts";
import { redirected, replaceLinks, withoutLinksTo } from "../../notes/index/unlist.ts";
import { isIndexFile } from "../../notes/names.ts";
import { relativePosix } from "../../system/paths.ts";
import type { Check } from "../check.ts";
import { linksOf } from "../evidence/links.ts";
import { type Subject, shared } from "../subject.ts";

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

export default {
  code: "dead-link",
  severity: "error",
  async find(subject) {
    const dir = subject.folder?.dir ?? "";
    const dead = (await linksOf(subject)).dead.filter((link) => !leadsSomewhere(subject, link));
    return dead.map((link) => {
      const meant = byLooseName(subject).get(looseName(link.target));
      const removal = isIndexFile(dir, link.path) ? "Remove the entry, or bring the note back." : "Remove the link.";
      return {
        ...link,
        message: `${relativePosix(dir, link.target)} is missing, so the agent that follows this link finds nothing.`,
        fix: meant ? `Link to ${relativePosix(dir, meant)} instead.` : removal,
        repairable: true,
      };
    });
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
