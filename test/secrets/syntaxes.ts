// Invented places for a secret, where `@@` stands for the value, and seeded values to put there.

export const SYNTAXES = String.raw`APP_KEY=base64:@@
API_KEY_PROD=@@
os.environ["API_KEY"] = "@@"
api_key: str = "@@"
password          = "@@"
Authorization: ApiKey @@
app:@@@tcp(db:3306)/app
with password "@@"
пароль от базы: @@
export STRIPE_SECRET_LIVE='@@'
$env:DB_PASSWORD = "@@"
setx SERVICE_TOKEN "@@"
set -gx DEPLOY_TOKEN @@
const clientSecret: string = '@@';
var apiKey string = "@@"
static API_TOKEN: &str = "@@";
private static final String DB_PASSWORD = "@@";
#define WIFI_PASSWORD "@@"
define('AUTH_KEY', '@@');
'password' => '@@',
(def api-key "@@")
token <- "@@"
os.Setenv("WEBHOOK_SECRET", "@@")
os.getenv("SECRET_KEY", "@@")
process.env.API_TOKEN ?? "@@"
headers.set("X-Api-Key", "@@")
conn.setPassword("@@");
password = SecretStr("@@")
secret = b"@@"
auth=("admin", "@@")
client.login("deploy", "@@")
<add key="ApiKey" value="@@" />
<property name="password">@@</property>
<key>APIKey</key>⏎<string>@@</string>
<input type="password" value="@@">
- name: DB_PASSWORD⏎  value: @@
password:⏎  @@
client_secret: >-⏎  @@
{"name": "API_TOKEN", "value": "@@"}
{\"access_token\":\"@@\"}
spring.datasource.password=@@
//registry.example/:_authToken=@@
Server=db;User Id=sa;Password=@@;Encrypt=true
https://api.example/v1/items?api_key=@@&page=2
curl -H "X-Auth-Token: @@" localhost
Proxy-Authorization: Custom @@
Set-Cookie: sid=@@; Path=/
kubectl create secret generic db --from-literal=pw=@@
gh secret set DEPLOY --body "@@"
echo "@@" | docker login --password-stdin
vault login @@
openssl enc -pass pass:@@
sqlcmd -S db -U sa -P @@
requirepass @@
db:5432:shop:app:@@
ALTER ROLE app ENCRYPTED PASSWORD '@@';
| Password | @@ |
| user | password |⏎| --- | --- |⏎| admin | @@ |
user,password⏎admin,@@
**API key:** @@
## Staging credentials⏎⏎- admin / @@
The API key for the staging cluster is @@.
I changed the root password to @@ yesterday
use @@ as the password
@@ is the new API token
here's my token @@
Das Passwort für die Datenbank lautet @@
le mot de passe est @@
la contraseña del servidor es @@
a senha do banco é @@
hasło do bazy: @@
ключ API — @@
数据库密码是@@，不要泄露
APIキーは@@です
비밀번호는 @@ 입니다
كلمة المرور: @@
STRIPEKEY=@@
ConvertTo-SecureString "@@" -AsPlainText
new NetworkCredential("svc", "@@")
DriverManager.getConnection(url, "root", "@@")
variable "db_password" {⏎  default = "@@"⏎}
Authorization: SSWS @@
recovery code: @@
SECRET_ID=@@
パスワード「@@」
secrets:⏎  github: @@
mật khẩu là @@
şifre: @@`
  .split("\n")
  .map((line) => line.replaceAll("⏎", "\n"));

const [LOWER, DIGITS] = ["abcdefghijklmnopqrstuvwxyz", "0123456789"];
const LETTERS = LOWER + LOWER.toUpperCase();

export const ALPHABETS = {
  alphanumeric: LETTERS + DIGITS,
  base64: `${LETTERS + DIGITS}+/`,
  base64url: `${LETTERS + DIGITS}-_`,
  base32: `${LOWER.toUpperCase()}234567`,
  "lower case and digits": LOWER + DIGITS,
  letters: LETTERS,
  hexadecimal: `${DIGITS}abcdef`,
  "all signs": `${LETTERS + DIGITS}!#$%&()*+,-./:;<=>?@[]^_{|}~`,
  symbols: `${LETTERS + DIGITS}!#$%&()*+;?^~`,
};

export function seededValues(seed: number): (alphabet: string, length: number) => string {
  let state = seed;
  const next = (): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  return (alphabet, length) => Array.from({ length }, () => alphabet[Math.floor(next() * alphabet.length)]).join("");
}

/** Whether any six characters of the value in a row are left. */
export const leaks = (masked: string, value: string): boolean =>
  [...value.slice(5)].some((_, at) => masked.includes(value.slice(at, at + 6)));
