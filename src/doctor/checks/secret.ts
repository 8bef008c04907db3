import { findSecrets, type Secret } from "../../secrets/index.ts";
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

const PLACEHOLDER = /^[a-z_-]{0,20}x{5,40}$|^(?:my|your)[_-]?(?:password|secret)\d{0,6}$/i;
const WORDS_OR_CODE = /^[*&@]?\p{L}[\p{L}_./()-]{0,23}$/u;
const ARGUMENT_OR_TEMPLATE = /^[a-z_]{3,30}=\w{1,5}$|(?:^|\{)[A-Za-z_]{3,30}\}(?:$|[./-])/;
const CALLED_FAKE = /^["'`,;) ]{1,8}(?:#|\/\/) ?(?:test|dummy|fake|example|sample) (?:key|token|password|value)\b/i;
/** A generated key has a digit, a long run of letters, or letters of both cases and nothing else. */
const MAY_BE_KEY = /\d|[A-Za-z]{16}|^(?=[a-z]{0,15}[A-Z])(?=[A-Z]{0,15}[a-z])[A-Za-z]{1,15}$/;
// recheck-ignore: the input is at most 30 characters long.
const ASSIGNS = /(?:[:=：]|\bis|\s-{1,2}[\w-]+|passw(?:or)?d|passphrase|secret|token|key)[\s"'`*|]*$/i;

/** Masking may guess, but an error fails a build. So a guess must look like a secret, or be presented as one. */
function isHarmless(text: string, { kind, range: [start, end] }: Secret): boolean {
  const [before, value] = [text.slice(Math.max(0, start - 30), start), text.slice(start, end)];
  if (DEFAULT_PASSWORD.test(value) || PLACEHOLDER.test(value) || isForDevelopment(value)) return true;
  if (kind !== "password" && kind !== "key or token") return false;
  if (kind === "key or token" && !MAY_BE_KEY.test(value)) return true;
  if (CALLED_FAKE.test(text.slice(end, end + 40))) return true;
  return ARGUMENT_OR_TEMPLATE.test(value) || (WORDS_OR_CODE.test(value) && !ASSIGNS.test(before));
}

function toProblems(path: string, text: string, found: Secret[]): Problem[] {
  const secrets = found.filter((secret) => !isHarmless(text, secret));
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
