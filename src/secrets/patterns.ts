// The common secrets that secretlint's preset misses. Every pattern starts at a literal and either bounds or consumes
// what it scans, so time is linear in the text.
import { API_KEY, PREFIX, START, TOKENS } from "./tokens.ts";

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

/** A variable, a placeholder or a path. A password may begin with any sign, so the sign alone is not enough. */
const REFERENCE =
  /^[<{[]|^(?:\$[A-Z_\d]+|\$[a-z_]+\d?|\$[a-z]+(?:[A-Z][a-z]+)+|@[a-z_]+|%\w+%)(?![\w!@#])|^%[(\w]$|^%\(|^\(.*\)$|^(?:~|\.\.?|\/[a-z]+)\/|[$#][{(]|\{\{|\*\*\*|\.\.\.|…|^\w+:\/\/|^\$env:/;
const STAND_IN =
  /^(?:my|the|db|test)?[-_]?(?:pass(?:w(?:or)?d)?|pwd?|secret|token|x+)$|^your(?:[-_]|[a-z]*$)|change[-_]?me|^example|example$|placeholder|redacted|dummy/i;
const CODE =
  /^[A-Za-z_]+\d{0,3}(?:(?:\??\.|::|->)[A-Za-z_]\w*)*[([<](?!\w*[)\]>]\w)|^\w+_\w+[([]|^[A-Za-z_]+(?:\??\.[A-Za-z_]\w*)+!?$|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/;
const ALGORITHM = /^(?:argon2|pbkdf2|sha-?\d|scram-|base64|utf-?8|aes-?\d)/i;

const isLiteral = (value: string): boolean => !REFERENCE.test(value) && !STAND_IN.test(value) && !isFiller(value);
const isMixed = (value: string): boolean => /\d|[!@#$%^&*]\w/.test(value) && /[a-z]/i.test(value);
/** Names such as `prod-db-key-v2` have few places where a digit meets a letter; random text has many. */
const isRandom = (value: string): boolean =>
  value.length >= 16 && (value.match(/\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]{2}/g)?.length ?? 0) >= 3 && isLiteral(value);

function isPassword(value: string, [whole]: RegExpMatchArray): boolean {
  if (!isLiteral(value) || CODE.test(value) || ALGORITHM.test(value)) return false;
  if (/^[A-Z]+=/.test(whole)) return isMixed(value) || value.length >= 12;
  return value.length >= 7 && isMixed(value) && !/^\d+-[a-z]+$/.test(value);
}

/** What stands between a name and its value. */
const GIVEN = String.raw`\\?["'*]{0,2}(?:[ \t]{0,8}(?::=|=>|[:=])\*{0,2}[ \t]{0,8}| (?:is|was):? |(?<=--[\w-]{1,30}|_\w{1,30}) )`;
const QUOTE = String.raw`\\?["'\x60]`;
const PASSWORD_NAME = String.raw`(?:passw(?:or)?d|passphrase|(?:pass|pwd)(?:(?<=_pass|_pwd)|(?<=\bpass|\bpwd)(?=["']?[:=])))`;
const KEY_NAME =
  "(?:secret|token|credentials?|key[-_](?:base|data)|(?:api|access|account|secret|private|auth|signing|encryption|master|license)[-_ ]?key)";
const KEY_VALUE = String.raw`(?:${QUOTE})?([\w+/=.~!@#$%^*-]{16,})`;
/** Where a command, a file format or SQL takes a password with no `=` or `:` before it. */
const PASSWORD_PLACES = [
  String.raw`curl [^\n]{0,200}?(?:-u|--user) ["']?[\w.@-]{1,64}:`,
  String.raw`(?:mysql\w{0,5}|mariadb) [^\n]{0,200}?(?<= )-p["']?`,
  String.raw`(?:sshpass|docker login|mongo\w{0,7}) [^\n]{0,200}?(?<= )-p ?["']?`,
  String.raw`redis-cli [^\n]{0,200}?(?<= )-a ["']?`,
  String.raw`login \S{1,64}\s{1,9}password `,
  "<[Pp]assword>",
  "(?:PASSWORD|password|IDENTIFIED BY|identified by) '",
];

const SHAPES: Pattern[] = [
  ...TOKENS.map(([kind, source]) => ({
    kind,
    regex: new RegExp(`${START}(?:${source})`, "g"),
    isReal: (token: string) => !isFiller(token),
  })),
  { kind: "API key", regex: new RegExp(`${START}(?:${API_KEY})`, "g"), isReal: isRandom },
  { kind: "API key", regex: /gh[pousr]_[A-Za-z0-9]{30,}/g, isReal: isRandom },
];

const KEYS: Pattern[] = [
  {
    kind: "private key",
    // The end line is optional, since a pasted key is often cut short.
    regex:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\s>"']|\\[rn]|[A-Z][\w-]{2,12}: [^\n\\]{1,80}){0,40}[A-Za-z0-9+/]{32}(?:[\w+/=\s\\>"']{0,16000}-----END [A-Z ]{0,30}-----|(?:[A-Za-z0-9+/=\r\n\\]+|[ \t>]{1,16}(?=[A-Za-z0-9+/]{32})){0,1000})/g,
  },
  { kind: "bearer token", regex: /bearer ([\w.~+/=-]{16,})/gi, isReal: isRandom },
  { kind: "cookie", regex: /cookie["']?: [^\n]{0,400}?(?:sess\w{0,8}|sid|auth)=([\w.%+/=-]{16,})/gi, isReal: isRandom },
  {
    kind: "authorization header",
    regex: /(?:uthorization["']?: ?["']?(?:[Bb]asic|[Tt]oken) |"auth": ?"|_auth ?= ?)([\w+/=-]{12,})/g,
    isReal: (value, [whole]) =>
      whole.startsWith("u") ? isLiteral(value) && /[a-z][A-Z\d]/.test(value) : isRandom(value),
  },
  { kind: "key or token", regex: new RegExp(KEY_NAME + GIVEN + KEY_VALUE, "gi"), isReal: isRandom },
  {
    kind: "key or token",
    regex: new RegExp(`_KEY(?<!(?:PUBLIC|PUBLISHABLE|CACHE|IDEMPOTENCY|GPG)_KEY)${GIVEN}${KEY_VALUE}`, "g"),
    isReal: isRandom,
  },
];

const URLS: Pattern[] = [
  {
    kind: "password in a URL",
    regex: /:\/\/([^\s:/"'`]{0,256}):([^\s/"'`]{1,256}|(?!\d+\/|[$<{[])[\w+/=-]{1,256})(?=@[\w[$<{])/g,
    isReal: (password, [, user]) => isLiteral(password) && password !== user && !/^\d+[?#,]/.test(password),
  },
  {
    kind: "token in a URL",
    regex:
      /(?::\/\/(?=[\w-]{16,256}@)|[?&](?:sig|X-Amz-Signature)=|discord(?:app)?\.com\/api\/webhooks\/\d{1,20}\/)([\w%+/=-]{16,})/g,
    isReal: isRandom,
  },
];

const PASSWORDS: Pattern[] = [
  {
    kind: "password",
    regex: new RegExp(String.raw`${PASSWORD_NAME}${GIVEN}(?:${QUOTE})?([^\s"'\x60\\,;]{6,256})`, "gi"),
    isReal: isPassword,
  },
  {
    // Between quotes it may hold commas and spaces. A message such as "At least 8 characters" is not one.
    kind: "password",
    regex: new RegExp(String.raw`${PASSWORD_NAME}${GIVEN}["']([^\s"'\\,;][^\n"'\\]{5,127})(?=["'])`, "gi"),
    isReal: (value, match) => (!value.includes(" ") || /[a-z]\d|\d[a-z]/i.test(value)) && isPassword(value, match),
  },
  {
    kind: "password",
    regex: new RegExp(`(?:${PASSWORD_PLACES.join("|")})([^\\s"'<]{6,256})`, "g"),
    isReal: isPassword,
  },
];

/** Each group, behind some part of each of its patterns. Most text holds none of those. */
const GROUPS: [keyword: RegExp, patterns: Pattern[]][] = [
  [PREFIX, SHAPES],
  [/:\/\/|[?&]sig=|Signature=|webhooks/, URLS],
  [/pass|pwd|curl |mysql|mariadb|mongo|redis-cli|docker login|identified by/i, PASSWORDS],
  [/secret|token|key|credential|bearer|auth|cookie/i, KEYS],
];

export function findByPatterns(text: string): Span[] {
  const spans: Span[] = [];
  for (const [keyword, patterns] of GROUPS) {
    if (!keyword.test(text)) continue;
    for (const { kind, regex, isReal } of patterns) {
      for (let match = regex.exec(text); match; match = regex.exec(text)) {
        const secret = match.at(-1) ?? "";
        if (isReal?.(secret, match) ?? true)
          spans.push({ kind, range: [regex.lastIndex - secret.length, regex.lastIndex] });
      }
    }
  }
  return spans;
}
