import fs from "node:fs";
import path from "node:path";
import type { SkippedFile } from "../../instructions/types.ts";
import { relativePosix } from "../../system/paths.ts";
import { withoutCodeSpans } from "../../text/code-spans.ts";
import type { Check, Problem } from "../check.ts";
import type { Document } from "../document.ts";
import { listPackageNames } from "../evidence/checkout/manifests.ts";
import { isImportOfDotfile } from "../evidence/files/dotfiles.ts";
import { DEPENDS_ON_DISK, findInOtherCase } from "../evidence/files/spelling.ts";
import { filesSkippedFor, memoize, type ProjectMemory } from "../project-memory.ts";

const MENTION_WITHOUT_EXTENSION = /(?<!\S)@([A-Z]{4,}|[\w-]+\/[\w/-]*\w)(?=[.,;:]?(?:\s|$))/g;
const readRawLines = memoize(({ text }: Document) => text.split(/\r\n?|\n/));

/** Claude Code tries to import every `@word`, even inside code in a list item, but only some are meant as imports. */
function isIntendedImport(memory: ProjectMemory, { path: file, cause, importedBy }: SkippedFile): boolean {
  const document = memory.documentsByPath.get(importedBy?.path ?? "");
  const line = document && readRawLines(document)[(importedBy?.line ?? 0) - 1];
  const mentions = withoutCodeSpans(line ?? "").match(/@(\\ |\S)+/g) ?? [];
  const mention = mentions.find((word) => word.replaceAll("\\ ", " ").includes(path.basename(file)));
  if (!mention) return cause === "import-too-deep";
  if (cause === "import-folder") return mention.includes("/");
  return cause !== "import-missing" || !listPackageNames(memory).has(/^@[\w.-]+\/[\w.-]*\w/.exec(mention)?.[0] ?? "");
}

/** The loader treats `@name` as a user or a package. Report it if `name.md` exists or it is alone on its line. */
function* findImportsWithoutExtension(memory: ProjectMemory): Generator<Problem> {
  for (const { path: from, file, lines } of memory.instructions) {
    const resolve = (name: string): string => path.join(path.dirname(file.realPath), name);
    for (const { line, text } of lines.filter(({ fence, text }) => fence === undefined && text.includes("@"))) {
      for (const [, name = ""] of withoutCodeSpans(text).matchAll(MENTION_WITHOUT_EXTENSION)) {
        if (fs.existsSync(resolve(name)) || listPackageNames(memory).has(`@${name}`)) continue;
        const hasFile = fs.existsSync(resolve(`${name}.md`));
        const isAlone = text.trim() === `@${name}` && fs.existsSync(resolve(path.dirname(name)));
        if (!hasFile && !isAlone && name !== "README") continue;
        const message = `The import of ${resolve(name)} loads nothing. There is no such file.`;
        const fix = hasFile ? `Write @${name}.md.` : "Write the file's full name, with its extension.";
        yield { path: from, line, target: resolve(name), message, fix };
      }
    }
  }
}

/** People write `@/docs/a.md` for a file in the project, but the loader starts at the root of the disk. */
function adviseOnLeadingSlash({ workspace }: ProjectMemory, { path: target, cause, importedBy }: SkippedFile) {
  const meant = path.join(workspace.checkout, target.slice(path.parse(target).root.length));
  if (cause !== "import-missing" || !importedBy || !fs.existsSync(meant)) return undefined;
  return `Write @${relativePosix(path.dirname(importedBy.path), meant)}. A leading slash means the root of the disk.`;
}

export default {
  code: "broken-import",
  severity: "error",
  *find(memory) {
    yield* findImportsWithoutExtension(memory);
    const causes = ["import-missing", "import-too-deep", "import-folder", "not-text", "broken-link"] as const;
    for (const skipped of filesSkippedFor(memory, ...causes)) {
      const { importedBy, path: target, reason, fix = "" } = skipped;
      if (!importedBy || !isIntendedImport(memory, skipped) || isImportOfDotfile(memory, skipped)) continue;
      const message = `The import of ${target} loads nothing. ${reason}`;
      const named = skipped.cause === "import-missing" && findInOtherCase(target);
      const advice = named && {
        message: `${message} It loads ${DEPENDS_ON_DISK}.`,
        fix: `Spell it as the file is named: ${named}.`,
      };
      yield { ...importedBy, target, message, fix: adviseOnLeadingSlash(memory, skipped) ?? fix, ...advice };
    }
  },
} satisfies Check;
