import { findSecrets, type Secret } from "../../secrets/index.ts";
import { readTextOrEmpty } from "../../system/files.ts";
import type { Check, Problem } from "../check.ts";
import { filesSkippedFor } from "../project-memory.ts";

/** Everyone knows the passwords that local databases come with. They are masked all the same. */
const DEFAULT_PASSWORD =
  /^(?:postgres|mysql|mariadb|mongo|redis|guest|root|admin|password|secret|changeme|minioadmin)$/i;

function toProblems(path: string, text: string, found: Secret[]): Problem[] {
  const secrets = found.filter(({ range }) => !DEFAULT_PASSWORD.test(text.slice(...range)));
  return [...new Map(secrets.map(({ line, kind }) => [line, kind]))].map(([line, kind]) => ({
    path,
    line,
    message: `This line contains a secret (${kind}). Every model and person that reads the file can see it.`,
    fix: "Revoke it, and refer to an environment variable or a vault instead.",
  }));
}

export default {
  code: "secret",
  severity: "error",
  async find(memory) {
    const problems = memory.documents.flatMap(({ path, text, secrets }) => toProblems(path, text, secrets));
    // Claude Code skips these files, but other hosts read them and they are still committed.
    for (const { path, untrusted } of filesSkippedFor(memory, "shadowed", "agents-off", "wrong-name", "empty")) {
      if (untrusted || memory.indexes.some((index) => index.path === path)) continue;
      const text = readTextOrEmpty(path);
      problems.push(...toProblems(path, text, await findSecrets(text)));
    }
    return problems;
  },
} satisfies Check;
