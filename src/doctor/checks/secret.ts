import { findSecrets, type Secret } from "../../secrets/index.ts";
import { isGeneratedPassword, isHex, isKeyLike, isUuid } from "../../secrets/value-shapes.ts";
import { readTextOrEmpty } from "../../system/files.ts";
import type { Check, Problem } from "../check.ts";
import { filesSkippedFor } from "../project-memory.ts";

/** Everyone knows the passwords that local databases come with. They are masked all the same. */
const DEFAULT_PASSWORD =
  /^(?:postgres|mysql|mariadb|mongo|redis|guest|root|admin|password|secret|changeme|minioadmin)$/i;

const LOCAL_WORD = /^(?:dev(?:elopment)?|test|local|demo|example)(?:pass(?:word)?|secret|key|token)?\d{0,4}$/;
const PLAIN_WORD = /^[a-z]{0,12}\d{0,4}$/;

/** Whether a value is plain words that say that it is only for tests or development, as `shop_dev` and `testpass1` do. */
function isForDevelopment(value: string): boolean {
  const words = value.split(/[_-]/);
  return words.some((word) => LOCAL_WORD.test(word)) && words.every((word) => PLAIN_WORD.test(word));
}

const PLACEHOLDER = /^[a-z_-]{0,20}x{5,40}$|^(?:my|your)?[_-]?(?:password|secret)\d{0,6}$/i;
const CALLED_FAKE = /^["'`,;) ]{1,8}(?:#|\/\/) ?(?:test|dummy|fake|example|sample) (?:key|token|password|value)\b/i;
// recheck-ignore: the input is at most 30 characters long.
const ASSIGNS = /(?:[:=：]|\bis|\s-{1,2}[\w-]+|passw(?:or)?d|passphrase)[\s"'`*|]*$/i;
const MIN_RANDOM_RUN = 12;

/** Names and words have separators, or few capitals and digits. */
function isClearlyRandom(value: string): boolean {
  // Chance does not spell this word, however many escapes surround it.
  if (/passw(?:or)?d/i.test(value)) return false;
  const runs = value.split(/[^A-Za-z\d]/).filter(({ length }) => length >= MIN_RANDOM_RUN);
  const isRandomRun = (run: string): boolean =>
    /\d|[A-Z].{0,3}[A-Z].{0,3}[A-Z]/.test(run) && (isKeyLike(run) || isHex(run));
  return (
    runs.some(isRandomRun) ||
    isUuid(value) ||
    isGeneratedPassword(value) ||
    (/\d/.test(value) && value.length >= 20 && isKeyLike(value))
  );
}

/** Masking may guess, but an error fails a build. So a guess counts only if it is random, or is given as a password. */
function isCertain(text: string, { kind, range: [start, end] }: Secret): boolean {
  const [before, value] = [text.slice(Math.max(0, start - 30), start), text.slice(start, end)];
  if (DEFAULT_PASSWORD.test(value) || PLACEHOLDER.test(value) || isForDevelopment(value)) return false;
  if (kind !== "password" && kind !== "key or token") return true;
  if (CALLED_FAKE.test(text.slice(end, end + 40))) return false;
  return isClearlyRandom(value) || (kind === "password" && ASSIGNS.test(before));
}

function toProblems(path: string, text: string, found: Secret[]): Problem[] {
  const secrets = found.filter((secret) => isCertain(text, secret));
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
