import type { Check } from "../check.ts";
import { filesSkippedFor } from "../project-memory.ts";

export default {
  code: "blocked-import",
  severity: "warning",
  find: (subject) =>
    filesSkippedFor(subject, "import-outside", "linked-outside", "outside-on-touch").map(
      ({ path, importedBy, reason, fix = "" }) => ({
        ...(importedBy ?? { path }),
        target: path,
        message: `${path} does not load. ${reason}`,
        fix,
      }),
    ),
} satisfies Check;
