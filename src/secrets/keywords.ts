// Finds keywords, such as "password" or "token", which suggest that a secret is nearby.

/** These are stems, so that inflected forms match too. */
const PASSWORD = `pass(?:w(?:or)?d|wort|ord|phrase|code)|pwd|psw|kennwort|contrase[nñ]a|mot de passe|wachtwoord|has[lł]o|heslo
  |l[oö]senord|adgangskode|salasana|jelsz[oó]|lozink|kata sandi|mật khẩu|şifre|парол|лозинк|κωδικ|密码|密碼|口令|パスワード|暗証番号|비밀번호|비번|암호
  |كلمة المرور|كلمة السر|رمز عبور|סיסמ|पासवर्ड|পাসওয়ার্ড|รหัสผ่าน`;
const KEY = `secret|token|credential|bearer|authori[sz]ation|cookie|securestring|getconnection|snmp|(?:recovery|backup) code
  |schl[uü]ssel|geheim|zugangsdaten|segredo|sleutel|klucz|nyckel
  |anahtar|ключ|токен|секрет|κλειδ|密钥|秘钥|私钥|金鑰|密鑰|令牌|凭证|憑證|トークン|シークレット|キー|秘密鍵|토큰|시크릿|키|مفتاح|מפתח|कुंजी|टोकन|khóa|khoá|klíč|clé`;
/** These count only as words or as parts of a name: `DB_PASS` and `apiKey`, but not `passed` or `monkey`. */
const SHORT_PASSWORD = "pass|pw|senha|clave|parola|mdp";
const SHORT_KEY = "key|auth|cred|psk|pat|salt|pepper|hmac|login|admin|appid|dsn|jwt|jeton|chave|chiave|llave|kunci";

const alternatives = (list: string): string => list.replace(/\n */g, "");
const KEYWORD = new RegExp([PASSWORD, KEY, SHORT_PASSWORD, SHORT_KEY].map(alternatives).join("|"), "gi");
const IS_PASSWORD = new RegExp(`^(?:${alternatives(PASSWORD)}|${SHORT_PASSWORD})$`, "i");
const IS_SHORT = new RegExp(`^(?:${SHORT_PASSWORD}|${SHORT_KEY})$`, "i");

/** Prefixes that make a key or a token a credential. They may also be joined to a short word, as in `apikey`. */
const QUALIFIER =
  /(?:api|app|access|account|admin|auth|bind|bot|client|consumer|db|deploy|encryption|key|license|master|pg|preshared|private|refresh|require|root|secret|service|session|signing|smtp|ssh|store|subscription|user)[-_. ]?$/i;
/** Prefixes that give the keyword another meaning, as in "primary key". */
const HARMLESS_PREFIX =
  /(?:pub(?:lic)?|publishable|cache|idempotency|gpg|primary|foreign|sort|partition|object|row|map|page|next|continuation|tests?|checks?|all|first|second|they|should|must|proxy|---)[-_ ]?$/i;
/** Suffixes that name a fact about a secret and not the secret itself, as in `password_length`. */
const METADATA_SUFFIX =
  /^s?[-_.]?(?:(?:id|name|file|path|dir|ur[il]|arn|ref|hash|sha\d*|digest|fingerprint|count|usage|type|length|policy|field|label|prefix|version)s?(?![a-z])|iz|is[ea])/i;

export interface Keyword {
  kind: string;
  /** The range runs from the start of the keyword to the end of the name that contains it. */
  start: number;
  end: number;
  isPassword: boolean;
  /** True for a word such as "key" or "token" on its own, which often means something else. */
  isAmbiguous: boolean;
}

const KINDS: Record<string, string> = {
  bearer: "bearer token",
  authorization: "authorization header",
  cookie: "cookie",
};

function standsAlone(before: string, word: string, after: string): boolean {
  const isUpper = word === word.toUpperCase();
  const starts = !(isUpper ? /[A-Z]$/ : /^[a-z]/.test(word) ? /[A-Za-z]$/ : /^\b$/).test(
    before.replace(/\\[nrt]$/, ""),
  );
  const isVariable = word === "KEY" && after.startsWith("=");
  return (starts || isVariable || QUALIFIER.test(before)) && !(isUpper ? /^(?!S\b)[A-Z]/ : /^(?!s\b)[a-z]/).test(after);
}

export function findKeywords(text: string): Keyword[] {
  const words: Keyword[] = [];
  for (let match = KEYWORD.exec(text); match; match = KEYWORD.exec(text)) {
    const [word, start] = [match[0], match.index];
    const before = text.slice(Math.max(0, start - 16), start);
    const after = text.slice(start + word.length, start + word.length + 40);
    const isShort = IS_SHORT.test(word);
    if (isShort && !standsAlone(before, word, after)) continue;
    const isPassword = IS_PASSWORD.test(word);
    const isGeneric = /^(?:key|token|pass)$/i.test(word);
    // The "secret id" of a Vault role is its password.
    const isMetadata = METADATA_SUFFIX.test(after) && !/^secret_id/i.test(word + after);
    if (isMetadata || (isGeneric && HARMLESS_PREFIX.test(before) && !/test_$/i.test(before))) continue;
    // In scripts without spaces, the value may follow the word directly.
    const rest = /\w$/.test(word) ? (/^(?:[\w-]|\.(?=[a-z]))*/.exec(after)?.[0] ?? "") : "";
    const isInName = /[_-]$/.test(before) || rest.length > 1 || QUALIFIER.test(before);
    words.push({
      kind: isPassword ? "password" : (KINDS[word.toLowerCase()] ?? "key or token"),
      start,
      end: start + word.length + rest.length,
      isPassword,
      isAmbiguous: !isInName && /^(?:key|token|pass|auth|login|admin|pat|cookie|キー|키)$/i.test(word),
    });
  }
  return words;
}
