import fc from "fast-check";
import { expect, test } from "vitest";
import { findSecrets, maskSecrets } from "../../src/secrets/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { ALPHABETS, leaks, SYNTAXES, seededValues } from "./syntaxes.ts";

const draw = seededValues(7);
const key = draw(ALPHABETS.alphanumeric, 32);
const commit = draw(ALPHABETS.hexadecimal, 40);
const uuid = [8, 4, 4, 4, 12].map((length) => draw(ALPHABETS.hexadecimal, length)).join("-");

test.each(SYNTAXES)("masks the value in %j", async (syntax) => {
  const masked = await maskSecrets(syntax.replace("@@", key));
  expect(leaks(masked, key)).toBe(false);
  expect(await maskSecrets(masked)).toBe(masked);
});

test.each(Object.entries(ALPHABETS))("masks nearly every random value: %s", async (name, alphabet) => {
  const next = seededValues(11);
  // Away from its name, short hexadecimal text and that of a commit's length are taken for hashes.
  const lengths = name === "hexadecimal" ? [32, 48, 64] : [16, 20, 24, 32, 40, 64];
  const cases = SYNTAXES.flatMap((syntax) => lengths.map((length) => [syntax, next(alphabet, length)] as const));
  let caught = 0;
  for (const [syntax, value] of cases)
    if (!leaks(await maskSecrets(syntax.replace("@@", () => value)), value)) caught++;
  expect(caught / cases.length).toBeGreaterThan(0.98);
});

test.each([
  ["HEROKU_API_KEY=@@", uuid],
  ["token: @@", commit],
  ["keytool -list -storepass @@", key],
  ["bindpw @@", key],
  ["setx WEATHER_APPID @@", commit.slice(0, 32)],
  ["Cookie: sessionid=@@", commit.slice(0, 32)],
  ["PresharedKey = @@", commit],
  ["sqlplus scott/@@@orcl", commit.slice(0, 32)],
  ["https://@@@git.example/a", `${key.slice(0, 9)}+${key.slice(9, 20)}`],
  ["The API key for staging is @@.", commit],
  ["DB_PASSWORD=@@", "sunshine"],
  ["DB_PASSWORD=@@ npm start", "a8&Kd(2;xQ"],
  ["DB_PASSWORD=@@", "k8Jd2&mode=Xw9Lq2Zr7"],
  ["https://api.example/?user=a&password=@@&page=2", "k8Jd2Xw9"],
  ['password = "@@"', "5ZBI7Hfa-zttmJTL_B-iV2CV3c"],
  ['password = "@@"', "correct horse battery staple"],
  ['password: "@@"', "Größe2024!"],
  ["password: @@", "83920174"],
  ["пароль от базы: @@", "Winter2024!"],
  ["the password for the staging db is @@", "Winter2024!"],
  ["password:\r\n  @@\r\n", key],
  ["SECRET=@@ next", draw(ALPHABETS.base64, 700)],
])("masks exactly the value in %j: %j", async (syntax, value) => {
  expect(await maskSecrets(syntax.replace("@@", () => value))).toBe(syntax.replace("@@", "[masked]"));
});

const body = [64, 64, 64, 22].map((length) => draw(ALPHABETS.base64, length));
const block = [`-----BEGIN ${"PRIVATE"} KEY-----`, ...body, `-----END ${"PRIVATE"} KEY-----`];

test.each(["+", "-", "+ ", "> > ", "# ", "// ", " * ", "    12\t", "id.pem:3:", "2026-01-02T03:04:05Z app[web.1]: "])(
  "masks a private key whose lines start with %j, also without one of its markers",
  async (prefix) => {
    for (const lines of [block, block.slice(0, -1), block.slice(1)]) {
      const masked = await maskSecrets(`before\n${lines.map((line) => prefix + line).join("\r\n")}\nand after`);
      expect(body.filter((line) => leaks(masked, line))).toEqual([]);
      expect(masked).toMatch(/^before\n.*\nand after$/s);
    }
  },
);

test.each([
  `Fixed the token refresh in ${commit}`,
  `Fix password reset: ${commit}`,
  `The secret scanner landed in ${commit.slice(0, 12)}, see ${commit}.`,
  `${commit} Rotate the API key`,
  `Auth token bug, commit: ${commit}`,
  `The password prompt hangs in session ${uuid}`,
  `{"token_id": "${uuid}", "key": "${uuid}"}`,
  `secret_name: prod-db-${commit.slice(0, 8)}`,
  `The token test is on branch fix/auth-${commit.slice(0, 12)}`,
  `cache key: ${key}, public key: ${key}`,
  `token count for request id ${key}`,
  "token = getAccessTokenFromKeychainOrEnvironmentV2(); secret: TestOAuth2RefreshToken_ExpiresAfter24Hours",
  "The API key is read in src/auth/providers/oauth2/TokenStoreV2.ts:120",
  "key: x86_64-unknown-linux-gnu, token: /var/run/secrets/kubernetes.io/serviceaccount/token",
  "The password is in 1Password, under Staging2. The API key is in the vault at secret/prod/api.",
  "Passwords are hashed with bcrypt12 or Argon2id; tokens are signed with HS256 and expire 2026-01-02T03:04:05Z.",
  'password: string; password: "required"; password = user_input; token: {{ vault_token }}',
  `The secret scanner was added in \`${commit}\`, and the password form moved to ${commit}.`,
  `Password prompt hangs, session: ${uuid}`,
  `пароль исправлен в ${commit}, 密码问题已修复 ${commit.slice(0, 7)}`,
  "--- PASS: TestRewind_v2 (0.01s) PASSWORD_ENCODER=bcrypt PASSWORD_REQUIRED=enabled",
  `md5 of credentials.example.json is ${commit.slice(0, 32)}`,
  `Last good build before the API key rotation: ${commit}`,
  "Ask in channel C04AB7XK2QZ for a token",
  "All tests pass: 394f81f",
  `Docs on tokens: https://docs.example/d/${key}/edit`,
  `image: registry.example/auth@sha256:${commit}${commit.slice(0, 24)}`,
])("leaves %j alone", async (text) => {
  expect(await findSecrets(text)).toEqual([]);
});

test("masking twice changes nothing more", async () => {
  const piece = fc.oneof(
    fc.constantFrom(...SYNTAXES.map((syntax) => syntax.replace("@@", key)), ...block, key, commit, "[masked]"),
    fc.constantFrom(" ", "\n", '"', "=", ":", "@", "password", "token", "://", "hunter2", "x".repeat(70)),
    fc.string(),
  );
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 12 }), async (pieces) => {
    const masked = await maskSecrets(pieces.join(""));
    expect(await maskSecrets(masked)).toBe(masked);
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("lines that look like a key's headers take linear time", async () => {
  const text = `${block[0]}\n${"Name: web Type: RSA Size: 2048 Status: expired Owner: ops Env: prod\n".repeat(20_000)}`;
  expect(await findSecrets(text)).toEqual([]);
});

test("keywords with no value anywhere take linear time", async () => {
  expect(await findSecrets("密码".repeat(200_000))).toEqual([]);
});

test("remember refuses a secret however it is phrased, and saves a commit beside the same word", () => {
  const box = sandbox();
  expect(box.run(["remember", `пароль от базы: ${key}`])).toMatchObject({ status: 2 });
  expect(box.run(["remember", `The password check was fixed in ${commit}`])).toMatchObject({ status: 0 });
});
