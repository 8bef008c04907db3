import { findSecrets, type Secret } from "../../secrets/index.ts";
import { readTextOrEmpty } from "../../system/files.ts";
import type { Check, Problem } from "../check.ts";
import { filesSkippedFor } from "../project-memory.ts";

function problemsOf(path: string, secrets: Secret[]): Problem[] {
  return [...new Map(secrets.map(({ line, kind }) => [line, kind]))].map(([line, kind]) => ({
    path,
    line,
    message: `This line holds a secret (${kind}). It reaches each model and each person who reads the file.`,
    fix: "Revoke it, and name an environment variable or a vault in its place.",
  }));
}

export default {
  code: "secret",
  severity: "error",
  async find(subject) {
    const problems = subject.documents.flatMap(({ path, secrets }) => problemsOf(path, secrets));
    // Other agents read these, and they are committed all the same.
    for (const { path, untrusted } of filesSkippedFor(subject, "shadowed", "agents-off", "wrong-name", "empty")) {
      if (!untrusted && !subject.indexes.some((index) => index.path === path))
        problems.push(...problemsOf(path, await findSecrets(readTextOrEmpty(path))));
    }
    return problems;
  },
} satisfies Check;
