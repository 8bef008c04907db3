import type { Check } from "../check.ts";
import { isImportOfDotfile } from "../evidence/files/dotfiles.ts";
import { filesSkippedFor } from "../project-memory.ts";

export default {
  code: "blocked-import",
  severity: "warning",
  *find(memory) {
    const blocked = filesSkippedFor(memory, "import-outside", "linked-outside", "outside-on-touch");
    for (const { path, importedBy, reason, fix = "" } of blocked.filter((one) => !isImportOfDotfile(memory, one))) {
      yield { ...(importedBy ?? { path }), target: path, message: `${path} does not load. ${reason}`, fix };
    }
  },
} satisfies Check;
