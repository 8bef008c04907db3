// Finds secrets that need no keyword: tokens of a known shape, and passwords in a URL or a command. Every
// pattern starts at a literal and either bounds or consumes what it scans, so time is linear in the text.
import { isHarmlessOption } from "./harmless-options.ts";
import { randomness } from "./randomness.ts";
import type { Span } from "./span.ts";
import { API_KEY, mayContainToken, TOKEN_BOUNDARY, TOKEN_PREFIX, TOKENS } from "./tokens.ts";
import {
  isExampleToken,
  isGeneratedPassword,
  isHex,
  isKeyLike,
  isLiteral,
  isOpaque,
  isPasswordLike,
  isPublicId,
  randomnessWithoutHashes,
} from "./value-shapes.ts";

interface Pattern {
  kind: string;
  /** The match ends with the secret: its last group if it has groups, or else all of it. */
  regex: RegExp;
  isReal: (secret: string, match: RegExpMatchArray) => boolean;
}

const isPassword = (value: string): boolean => isPasswordLike(value) || (randomness(value) > 2 && isOpaque(value));
const isClearlyRandom = (value: string): boolean =>
  randomnessWithoutHashes(value) > 8 && isOpaque(value) && !isPublicId(value);

/** The places where a command or a file format takes a password without naming it. */
const PASSWORD_PLACES = [
  String.raw`(?:curl|smbclient) [^\n]{0,200}?(?:-[uU]|--user) ?["']?[\w.@-]{1,64}[:%]`,
  String.raw`(?:mysql\w{0,5}|mariadb) [^\n]{0,200}?(?<= )-p["']?`,
  String.raw`(?:sshpass|(?:docker|podman|az|oc) login|mongo\w{0,7}|sqlcmd|zip) (?:[^\n]{0,200}? )?-[pP] ?["']?`,
  String.raw`redis-cli (?:[^\n]{0,200}? )?-a ["']?`,
  String.raw`ldap[a-z]{3,6} (?:[^\n]{0,200}? )?-w ["']?`,
  String.raw`login \S{1,64}\s{1,9}password `,
  `(?:IDENTIFIED|identified) (?:(?:WITH|with) \\w{1,40} )?(?:BY ["']?|by ["'])`,
  String.raw`:(?:5432|\*):[\w*-]{1,64}:[\w-]{1,64}:`,
];

const TOKEN_PATTERNS: Pattern[] = [
  ...TOKENS.map(([kind, source]) => ({
    kind,
    regex: new RegExp(`${TOKEN_BOUNDARY}(?:${source})`, "g"),
    isReal: (token: string) => !isExampleToken(token),
  })),
  {
    kind: "API key",
    regex: new RegExp(`${TOKEN_BOUNDARY}(?:${API_KEY})`, "g"),
    isReal: (key) => isKeyLike(key.slice(-26)),
  },
  { kind: "API key", regex: /gh[pousr]_[A-Za-z0-9]{30,255}/g, isReal: isKeyLike },
];

const URLS: Pattern[] = [
  {
    kind: "password in a URL",
    regex: /:\/\/([^\s:/"'`]{0,256}):([^\s/"'`]{1,256}|(?!\d{1,5}\/|[$<{[])[\w+/=-]{1,256})(?=@[\w[$<{])/g,
    isReal: (password, [, user]) => isLiteral(password) && password !== user && !/^\d+[?#,]/.test(password),
  },
  {
    kind: "password in a URL",
    regex: /:\/\/[\w.-]{1,64}:(?!\d{1,5}\/)([^\s"'`]{10,128})(?=@\w)/g,
    isReal: isGeneratedPassword,
  },
  {
    kind: "token in a URL",
    regex: /https?:\/\/([^\s:@"'`]{12,256})(?=@\w)/g,
    isReal: (token) => !/^[^/]*\.[a-z]{2,12}\//.test(token) && (isClearlyRandom(token) || isGeneratedPassword(token)),
  },
  {
    kind: "token in a URL",
    regex:
      /(?::\/\/(?=[\w-]{16,256}@)|[?&](?:sig|[\w-]{0,8}[Ss]ignature|code)=|discord(?:app)?\.com\/api\/webhooks\/\d{1,20}\/)([\w%+/=-]{16,2000})/g,
    isReal: isKeyLike,
  },
];

/** `user:password@host` with no scheme, as Go's, Oracle's and other connection strings have it. */
const LOGINS: Pattern[] = [
  { kind: "password", regex: /sqlplus (?:-\w{1,9} )?\w{1,64}\/([^\s@]{6,128})(?=@)/g, isReal: isPassword },
  {
    kind: "password in a URL",
    regex: /(?<![^\s"'`=(])[\w.-]{1,64}:(?!\/\/)([^\s"'`]{4,128})(?=@(?:tcp|unix)?\()/g,
    isReal: (password) => isLiteral(password) || isGeneratedPassword(password),
  },
  {
    kind: "password in a URL",
    regex: /(?<![^\s"'`=(])(?!mailto)(?:jdbc:oracle:thin:)?[\w.-]{1,64}[:/](?!\/)([^\s"'`]{8,128})(?=@[\w/[])/g,
    isReal: (password, [whole]) => isClearlyRandom(password) || (isHex(password) && whole.includes(":")),
  },
];

const inCommand =
  (isSecret: (value: string) => boolean): Pattern["isReal"] =>
  (value, { 0: whole, index = 0, input = "" }) =>
    isSecret(value) && !isHarmlessOption(input, index + whole.length - value.length, value);

const COMMANDS: Pattern[] = [
  {
    kind: "password",
    regex: new RegExp(`(?:${PASSWORD_PLACES.join("|")})([^\\s"']{6,256})`, "g"),
    isReal: inCommand(isPassword),
  },
  { kind: "password", regex: / -[pP] ?["']?([^\s"']{10,256})/g, isReal: inCommand(isClearlyRandom) },
];

/** A group of patterns runs only if its quick test matches, which for most text it does not. */
const GROUPS: [quickTest: Pick<RegExp, "test">, patterns: Pattern[]][] = [
  [{ test: (text) => mayContainToken(text) && TOKEN_PREFIX.test(text) }, TOKEN_PATTERNS],
  [/:\/\/|[?&]sig=|ignature=|webhooks/, URLS],
  [/\S@/, LOGINS],
  [/ -[pPuUaw]|--user|login |IDENTIFIED|identified |:5432:|:\*:/, COMMANDS],
];

export function findByPatterns(text: string): Span[] {
  const spans: Span[] = [];
  for (const [quickTest, patterns] of GROUPS) {
    if (!quickTest.test(text)) continue;
    for (const { kind, regex, isReal } of patterns) {
      for (let match = regex.exec(text); match; match = regex.exec(text)) {
        const secret = match.at(-1) ?? "";
        if (isReal(secret, match)) spans.push({ kind, range: [regex.lastIndex - secret.length, regex.lastIndex] });
      }
    }
  }
  return spans;
}
