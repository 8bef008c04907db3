import fs from "node:fs";
import path from "node:path";
import type { SkippedFile } from "../../instructions/types.ts";
import { withoutCodeSpans } from "../../text/code-spans.ts";
import type { Check, Problem } from "../check.ts";
import type { Document } from "../document.ts";
import { listPackageNames } from "../evidence/manifests.ts";
import { filesSkippedFor, memoize, type ProjectMemory } from "../project-memory.ts";

const writtenLinesOf = memoize(({ text }: Document) => text.split(/\r\n?|\n/));

/** Claude Code tries every `@word`, in a list even one inside code. Only some were written to import a file. */
function isMeant(subject: ProjectMemory, { path: file, cause, importedBy }: SkippedFile): boolean {
  const document = subject.documentsByPath.get(importedBy?.path ?? "");
  const line = document && writtenLinesOf(document)[(importedBy?.line ?? 0) - 1];
  const mentions = withoutCodeSpans(line ?? "").match(/@(\\ |\S)+/g) ?? [];
  const mention = mentions.find((word) => word.replaceAll("\\ ", " ").includes(path.basename(file)));
  if (!mention) return cause === "import-too-deep";
  if (cause === "import-folder") return mention.includes("/");
  return cause !== "import-missing" || !listPackageNames(subject).has(/^@[\w.-]+\/[\w.-]*\w/.exec(mention)?.[0] ?? "");
}

/** The loader takes a mention with no extension for a handle or a package. Its place or a file can show that it is none. */
function* extensionless(subject: ProjectMemory): Generator<Problem> {
  for (const { path: from, file, lines } of subject.instructions) {
    const at = (name: string): string => path.join(path.dirname(file.realPath), name);
    for (const { line, text } of lines.filter(({ fence, text }) => fence === undefined && text.includes("@"))) {
      for (const [, name = ""] of withoutCodeSpans(text).matchAll(
        /(?<!\S)@([A-Z]{4,}|[\w-]+\/[\w/-]*\w)(?=[.,;:]?(?:\s|$))/g,
      )) {
        if (fs.existsSync(at(name)) || listPackageNames(subject).has(`@${name}`)) continue;
        const hasFile = fs.existsSync(at(`${name}.md`));
        const isAlone = text.trim() === `@${name}` && fs.existsSync(at(path.dirname(name)));
        if (!hasFile && !isAlone && name !== "README") continue;
        const message = `The import of ${at(name)} gives the agent nothing. There is no such file.`;
        const fix = hasFile ? `Write @${name}.md.` : "Give the file's whole name.";
        yield { path: from, line, target: at(name), message, fix };
      }
    }
  }
}

export default {
  code: "broken-import",
  severity: "error",
  *find(subject) {
    yield* extensionless(subject);
    const causes = ["import-missing", "import-too-deep", "import-folder", "not-text", "broken-link"] as const;
    for (const skipped of filesSkippedFor(subject, ...causes)) {
      const { importedBy, path: target, reason, fix = "" } = skipped;
      if (!importedBy || !isMeant(subject, skipped)) continue;
      yield { ...importedBy, target, message: `The import of ${target} gives the agent nothing. ${reason}`, fix };
    }
  },
} satisfies Check;
