// The common secrets that secretlint's preset misses. Every pattern starts at a literal and either bounds or consumes
// what it scans, so time is linear in the text.

export interface Span {
  /** In words: "GitHub token", "password in a URL". */
  kind: string;
  /** Offsets of the secret itself, the end excluded. */
  range: [number, number];
}

interface Pattern {
  kind: string;
  /** The match ends with the secret: its last group if it has groups, or else all of it. */
  regex: RegExp;
  isReal?: (secret: string, match: RegExpMatchArray) => boolean;
}

/** What documentation puts in a token's place. */
export const isFiller = (token: string): boolean => /x{8}|X{8}|EXAMPLE|your[-_]/.test(token);

const REFERENCE = /^[$%<{[(#@~/]|^\.\.?\/|\$[{(]|\{\{|\*\*\*|\.\.\.|…|^\w+:\/\//;
const STAND_IN =
  /^(?:my|the|db|test)?[-_]?(?:pass(?:w(?:or)?d)?|pwd?|secret|token|x+)$|^your|change[-_]?me|example|placeholder|redacted|dummy/i;
const CODE =
  /^[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*[([<]|^[A-Za-z_]+(?:\??\.[A-Za-z_]\w*)+!?$|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/;
const ALGORITHM = /^(?:argon2|pbkdf2|sha-?\d|scram-|base64|utf-?8|aes-?\d)/i;

const isLiteral = (value: string): boolean => !REFERENCE.test(value) && !STAND_IN.test(value) && !isFiller(value);
const isMixed = (value: string): boolean => /\d/.test(value) && /[a-z]/i.test(value);
/** Names such as `prod-db-key-v2` have few places where a digit meets a letter; random text has many. */
const isRandom = (value: string): boolean =>
  value.length >= 16 && (value.match(/\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]{2}/g)?.length ?? 0) >= 3 && isLiteral(value);

function isPassword(value: string, [whole]: RegExpMatchArray): boolean {
  if (!isLiteral(value) || CODE.test(value) || ALGORITHM.test(value)) return false;
  if (/^[A-Z]+=/.test(whole)) return isMixed(value) || value.length >= 12;
  return value.length >= 7 && isMixed(value) && !/^\d+-[a-z]+$/.test(value);
}

const GIVEN = String.raw`\\?["'*]{0,2}(?:[ \t]{0,8}(?::=|=>|[:=])\*{0,2}[ \t]{0,8}| is |(?<=--[\w-]{1,30}) )\\?["'\x60]?`;

const TOKENS: [kind: string, source: string][] = [
  ["AWS key id", "(?:AKIA|ASIA)[A-Z0-9]{16}\\b"],
  ["Google key", "AIza[\\w-]{35}|GOCSPX-[\\w-]{28}|ya29\\.[\\w-]{40,}"],
  ["Stripe key", "[sr]k_(?:live|test)_[A-Za-z0-9]{20,}|whsec_[A-Za-z0-9]{24,}"],
  ["GitLab token", "glpat-[\\w-]{20,}"],
  ["Hugging Face token", "hf_[A-Za-z0-9]{34,}"],
  ["PyPI token", "pypi-AgE[\\w-]{50,}"],
  ["JSON Web Token", "eyJ[\\w-]{8,}\\.eyJ[\\w-]{8,}\\.[\\w-]{16,}"],
];

const PATTERNS: Pattern[] = [
  ...TOKENS.map(([kind, source]) => ({
    kind,
    regex: new RegExp(`(?<![\\w-])(?:${source})`, "g"),
    isReal: (token: string) => !isFiller(token),
  })),
  { kind: "API key", regex: /(?<![\w-])(?:sk-|xai-|gsk_|gh[pousr]_)[\w-]{30,}/g, isReal: isRandom },
  {
    kind: "private key",
    // The end line is optional, since a pasted key is often cut short.
    regex:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\s>"']|\\[rn]|[A-Z][\w-]{2,12}: [^\n\\]{1,80}){0,40}[A-Za-z0-9+/]{32}(?:[\w+/=\s\\>"']{0,16000}-----END [A-Z ]{0,30}-----|[A-Za-z0-9+/=\r\n\\]*)/g,
  },
  {
    kind: "password in a URL",
    regex: /:\/\/([^\s:/"'`]{0,256}):([^\s/"'`]{1,256})(?=@[\w[$<{])/g,
    isReal: (password, [, user]) => isLiteral(password) && password !== user && !/^\d+[?#,]/.test(password),
  },
  { kind: "bearer token", regex: /[Bb]earer ([\w.~+/=-]{16,})/g, isReal: isRandom },
  {
    kind: "authorization header",
    regex: /uthorization["']?: ?["']?(?:Basic|[Tt]oken) ([\w+/=-]{12,})/g,
    isReal: (value) => isLiteral(value) && /[a-z][A-Z\d]/.test(value),
  },
  {
    kind: "password",
    regex: new RegExp(String.raw`(?:passw(?:or)?d|passphrase|_pass|_pwd)${GIVEN}([^\s"'\x60\\,;]{6,256})`, "gi"),
    isReal: isPassword,
  },
  {
    kind: "password",
    regex: /curl [^\n]{0,200}?(?:-u|--user) ["']?[\w.@-]{1,64}:([^\s"']{6,256})/g,
    isReal: isPassword,
  },
  {
    kind: "key or token",
    regex: new RegExp(
      String.raw`(?:secret|token|(?:api|access|account|secret|private|auth|signing|encryption)[-_ ]?key)${GIVEN}([\w+/=.~!@#$%^*-]{16,})`,
      "gi",
    ),
    isReal: isRandom,
  },
];

/** Some part of every pattern. Most text holds none, and is done with after this one scan. */
const KEYWORD =
  /pass|_pwd|secret|token|key|bearer|uthorization|:\/\/|curl |akia|asia|aiza|gocspx|ya29|k_live|k_test|whsec|glpat|hf_|pypi-|eyj|sk[-_]|xai-|gh[pousr]_/i;

export function findByPatterns(text: string): Span[] {
  const spans: Span[] = [];
  if (!KEYWORD.test(text)) return spans;
  for (const { kind, regex, isReal } of PATTERNS) {
    for (let match = regex.exec(text); match; match = regex.exec(text)) {
      const secret = match.at(-1) ?? "";
      if (isReal?.(secret, match) ?? true)
        spans.push({ kind, range: [regex.lastIndex - secret.length, regex.lastIndex] });
    }
  }
  return spans;
}
