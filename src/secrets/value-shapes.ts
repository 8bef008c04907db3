// Classifies a value by its own shape, without regard to the text around it.
import { randomness } from "./randomness.ts";
import { MASK } from "./span.ts";

/** Only this much of a value is checked, which keeps the work for each one constant. */
export const MAX_CHECKED_LENGTH = 200;
/** At this randomness or above, a value that resembles code or a placeholder does so by chance. */
const CLEARLY_RANDOM = 14;

/** Recognises the dummy tokens that documentation shows. */
export const isExampleToken = (token: string): boolean => /x{8}|X{8}|EXAMPLE|your[-_]/.test(token);

/** A variable, a placeholder or a path. A password may begin with any symbol, so the symbol alone is not enough. */
const REFERENCE =
  /^[<{[][\w .:/-]*(?:[>}\]]|$)|^(?:\$[A-Z_\d]+|\$[a-z_]+\d?|\$[a-z]+(?:[A-Z][a-z]+)+|@[a-z_]+|%\w+%)(?![\w!@#])|^%[(\w]$|^%\(|^\(.*\)$|[$#][{(]|\{\{|^\$env:|^--?[a-z]+\b/;
const ELIDED = /\*\*\*|\.\.\.|\.\.$|…/;
const PLACEHOLDER =
  /^(?:my|the|db|test)?[-_]?(?:pass(?:w(?:or)?d)?|pwd?|secret|token|x+)$|^your(?:[-_]|[a-z]*$)|change[-_]?me|^example|example$|placeholder|redacted|dummy|\bYYYY\b/i;
const CODE =
  /^[A-Za-z_]+\d{0,3}(?:(?:\??\.|::|->)[A-Za-z_]\w*)*[([<](?!\w*[)\]>]\w)|^[a-z\d]+_\w+[([]|^[A-Za-z_]+(?:\??\.[A-Za-z_]\w*)+!?$|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/;
const ALGORITHM = /^(?:argon2|pbkdf2|sha-?\d|scram-|base64$|utf-?8|aes-?\d|[ehpr]s\d{3}$|ed25519|oauth2|u?int\d)/i;
const LOCATION =
  /^(?:\w+:)?\/\/[a-z\d.]{4}|^\w+:\/\/|^\/[A-Z]{1,2}=|^[a-z]+\/[a-z+.-]+$|^(?:~|\.\.?|\/[a-z]{3,}|[A-Z]:)[/\\]|(?:^|\/)[a-z._-]{3,60}\/(?:[^/]*\/)?[a-z._-]{3,}(?:\/|$)|[\w*]\.(?:[cm]?[jt]sx?|jsonl?|md|go|py|rs|rb|java|txt|log|ya?ml|toml|png|html|css|pem|com|org|net|io)(?::[\d:-]+)?$/;
const REGEX_LIKE =
  /(?:a-z|A-Z|0-9)(?:[\]\\]|a-z|A-Z|0-9)|\\[dsw][+*{]|^\.\*|\|\^|%[sdvw]\W.?%[sdvw]|%Y-?%m|\$\{\w+\}|&#x?\d+;|^\$\(\w+\)|\\[(.w]|,\w{1,4},\w{1,4},|\|[a-z]+\|/;
const TIME_OR_VERSION = /^\d{4}-\d\d-\d\d|^[v^~]?\d+(?:\.\d+){2}/;
/** These are public by design: digests, the public half of an SSH key, and ids that name their kind. */
const PUBLIC_ID =
  /^(?:sha\d{1,3}[-:]|h1:|SHA256:|AAAA[BCE]|pk_(?:live|test)_|(?:srvtoolu|toolu|msg|req|resp|call|cus|price|prod|sub|evt|acct|org|proj|user|ses|chatcmpl)[_-][A-Za-z\d]+$|[a-z]{2,8}_01[A-Za-z\d]{20,60}$|0[01][\dA-HJKMNP-TV-Z]{24}$)/;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const HASH = /(?<![A-Za-z\d])[\da-f]{7,64}(?![A-Za-z\d])/g;

export const isUuid = (value: string): boolean => value.length === 36 && UUID.test(value);
export const isHex = (value: string): boolean =>
  /^(?:0x)?(?:[\da-f]+|[\dA-F]+)$/.test(value) && /\d/.test(value) && /[a-f]/i.test(value);
export const isPublicId = (value: string): boolean => PUBLIC_ID.test(value);

/** Ignores hashes and UUIDs inside the value, since they are common in the names of branches and files. */
export const randomnessWithoutHashes = (value: string): number => randomness(value.replace(UUID, "").replace(HASH, ""));

/** Returns false for a variable or a placeholder. */
export function isLiteral(whole: string): boolean {
  const value = whole.slice(0, MAX_CHECKED_LENGTH);
  if (value.includes(MASK) || isExampleToken(value) || PLACEHOLDER.test(value) || ELIDED.test(value)) return false;
  return !REFERENCE.test(value) || randomness(value) > CLEARLY_RANDOM;
}

/** Like `isLiteral`, but also returns false for code, a path, a pattern, a date and the like. */
export function isOpaque(whole: string): boolean {
  const value = whole.slice(0, MAX_CHECKED_LENGTH);
  if (value.replace(/[^\p{L}\d]/gu, "").length < value.length / 2) return false;
  if (!isLiteral(value) || [LOCATION, REGEX_LIKE, ALGORITHM, TIME_OR_VERSION].some((regex) => regex.test(value)))
    return false;
  return !CODE.test(value) || randomness(value) > CLEARLY_RANDOM;
}

/** Recognises a generated password that has too many symbols for `randomness` to rate it. */
export const isGeneratedPassword = (value: string): boolean =>
  value.length >= 10 &&
  new Set(value.match(/[^\w./-]/g)).size >= 3 &&
  /[A-Z]/.test(value) &&
  /[a-z\d]/.test(value) &&
  !/\s|[a-z]{5}|[A-Z]{6}|^[\w.]{3,200}[([<][\w$]{0,200}(?:[)\],]|$)|\[masked/.test(value) &&
  !REGEX_LIKE.test(value);

/** Whether the value is long and random enough to be a key, in a place where one is expected. */
export const isKeyLike = (value: string): boolean =>
  value.length >= 12 && (randomness(value.slice(0, MAX_CHECKED_LENGTH)) > 0 || isUuid(value)) && isOpaque(value);

/** Whether the value mixes letters with a digit or a symbol, like a password that a person chose. */
export const isPasswordLike = (value: string): boolean =>
  value.length >= 7 &&
  /\d|[!@#$%^&*]\w/.test(value) &&
  /\p{L}/u.test(value) &&
  !/^\d+-[a-z]+$/.test(value) &&
  isOpaque(value);
