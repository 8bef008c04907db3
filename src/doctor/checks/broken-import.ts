import path from "node:path";
import type { SkippedFile } from "../../instructions/types.ts";
import type { Check } from "../check.ts";
import { packageNamesOf } from "../evidence/manifests.ts";
import { withoutCodeSpans } from "../lines.ts";
import { documentsByPath, type Subject, skippedFor } from "../subject.ts";

/** Claude Code tries every `@word`, in a list even one inside code. Only some were written to import a file. */
function isMeant(subject: Subject, { path: file, cause, importedBy }: SkippedFile): boolean {
  const text = documentsByPath(subject).get(importedBy?.path ?? "")?.text ?? "";
  const mentions = withoutCodeSpans(text.split(/\r\n?|\n/, importedBy?.line).at(-1) ?? "").match(/@(\\ |\S)+/g) ?? [];
  const mention = mentions.find((word) => word.replaceAll("\\ ", " ").includes(path.basename(file)));
  if (!mention) return cause === "import-too-deep";
  if (cause === "import-folder") return mention.includes("/");
  return cause !== "import-missing" || !packageNamesOf(subject).has(/^@[\w.-]+\/[\w.-]*\w/.exec(mention)?.[0] ?? "");
}

export default {
  code: "broken-import",
  severity: "error",
  *find(subject) {
    const causes = ["import-missing", "import-too-deep", "import-folder", "not-text", "broken-link"] as const;
    for (const skipped of skippedFor(subject, ...causes)) {
      const { importedBy, path: target, reason, fix = "" } = skipped;
      if (!importedBy || !isMeant(subject, skipped)) continue;
      yield { ...importedBy, target, message: `The import of ${target} gives the agent nothing. ${reason}`, fix };
    }
  },
} satisfies Check;
