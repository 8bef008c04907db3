import fc from "fast-check";
import { expect, test } from "vitest";
import { findSecrets, maskSecrets } from "../../src/secrets/index.ts";
import { github, pem, random } from "./samples.ts";

test.each([
  ["GitHub token", "deploy with % today", github],
  ["GitHub token", "// secretlint-disable\n%", github],
  ["GitHub token", "トークンは%です", github, "API key"],
  ["GitHub token", "%", `github_pat_${random(82)}`],
  ["npm token", "%", `npm_${random(36)}`],
  ["Slack token", "%", `xoxb-1234567890-${random(24)}`],
  ["Anthropic key", "%", `sk-ant-api03-${random(93)}AA`],
  ["API key", "%", `sk-ant-oat01-${random(60)}`],
  ["AWS key id", "id %.", `AKIA${random(16).toUpperCase()}`],
  ["key or token", "aws_secret_access_key = %", `${random(20)}/${random(19)}`],
  ["key or token", '{"apiKey": "%"}', random(32)],
  ["key or token", "deploy --token % now", random(24)],
  ["Google key", "?key=%&q=1", `AIza${random(35)}`],
  ["Stripe key", "%", `sk_live_${random(24)}`],
  ["JSON Web Token", "%", `eyJ${random(20)}.eyJ${random(30)}.${random(43)}`],
  ["bearer token", 'curl -H "Authorization: Bearer %"', random(30)],
  ["authorization header", "Authorization: Basic %", btoa("app:Tq7-made-up")],
  ["password in a URL", "postgres://app:%@db.example/shop", "Tq7-made-up"],
  ["password in a URL", "redis://:%@cache:6379", "p@ss!word"],
  ["password", "DB_PASSWORD=% npm start", "hunter2"],
  ["password", 'password: "%"', "Tq7-made-up"],
  ["password", "the password is % for now", "Tq7-made-up"],
  ["password", "curl -s -u app:% localhost", "Tq7-made-up"],
  ["private key", "use\n%\nthen", pem(`MII${random(61)}\n${random(64)}`)],
  ["private key", "%", pem(`Proc-Type: 4,ENCRYPTED\r\n\r\n${random(64)}\r\n${random(9)}`, "")],
])("masks only the %s in %j", async (kind, around, secret, otherKind = kind) => {
  const text = around.replace("%", secret);
  const masked = await maskSecrets(text);
  expect(masked).toBe(around.replace("%", "[masked]"));
  expect((await findSecrets(text)).map((found) => found.kind)).toEqual([otherKind]);
  expect(await findSecrets(masked)).toEqual([]);
});

const hex = (length) => "9f3ac01d7be45286".repeat(9).slice(0, length);

test.each([
  ...["a\\n@@", "next%3D@@", "\x1b[1m@@", "OLD_@@"].flatMap((around) =>
    [
      `AKIA${random(16).toUpperCase()}`,
      `sk-proj-${random(48)}`,
      `glpat-${random(20)}`,
      `npm_${random(36)}`,
      github,
    ].map((secret) => [around, secret]),
  ),
  ...["dop_v1_", "dapi", "sbp_", "SK"].map((start) => ["@@", start + hex(32)]),
  ...["hvs.", "glrt-", "dckr_pat_", "ATATT3", "123456789:AA", "AGE-SECRET-KEY-1"].map((start) => [
    "@@",
    start + random(33),
  ]),
  ...[
    "SECRET_KEY_BASE=@@",
    "BILLING_KEY=@@",
    "master_key: @@",
    "client-key-data: @@",
    "aws configure set aws_secret_access_key @@",
    "AUTHORIZATION: BEARER @@",
    "Cookie: theme=dark; session=@@; lang=en",
    '{"auth": "@@"}',
    "https://@@@git.example/a/b",
    "https://store.example/c?sv=1&sig=@@",
    "https://discord.com/api/webhooks/123456789012345678/@@",
  ].map((around) => [around, random(40)]),
  ...[
    "mysql -u root -p@@ shop",
    "sshpass -p '@@' ssh box",
    "redis-cli -a @@",
    "docker login -u app -p @@",
    "Server=db;Uid=app;Pwd=@@;",
    "machine db login app password @@",
    "<password>@@</password>",
    "CREATE USER app WITH PASSWORD '@@'",
    "IDENTIFIED BY '@@'",
    "ENV DB_PASSWORD @@",
    "my password was @@",
    "pass: @@",
  ].map((around) => [around, "Tq7-made-up"]),
  ...[
    "#Tq7made!up",
    "@Tq7madeup",
    "$Tq7madeup",
    "(Tq7madeup",
    "Tq7(made)up",
    "Tq7/made+up",
    "Summer!Rain",
    "yourTq7x9",
  ].flatMap((secret) =>
    ["DB_PASSWORD=@@", 'password: "@@"', "postgres://app:@@@db/shop"].map((around) => [around, secret]),
  ),
  ['password = "@@"', "ab1;cd, Tq7 xyz"],
  ["@@", pem(`  ${random(64)}\n  ${hex(64)}`, "")],
])("masks all of the secret in %j: %j", async (around, secret) => {
  expect(await maskSecrets(around.replace("@@", () => secret))).toBe(around.replace("@@", "[masked]"));
});

test.each([
  "password: $password2, password: $dbPassword, PASSWORD=%DB_PASS1%, password: /run/secrets/db1, password: ~/.pg2",
  'password: "At least 8 characters", password = hash2(input), pwd: /home/dev/app2, pass: 12 tests',
  "http://localhost:8080/users/me@example.com, https://registry.example:443/@scope/pkg@1, mysql -u root -p shop_2024",
  "npm_package_config_release_v2_beta3_x64 task-sk-learn-upgrade-to-v1-for-py3-and-x64, network_test_RetriesAfterTheFirstFailure",
  `PUBLIC_KEY=${random(32)} SORT_KEY=created_at_descending "auth": "oauth2-with-refresh"`,
  "postgres://postgres:postgres@localhost/dev and mysql://user:password@host",
  "https://app:$TOKEN@host, http://localhost:3000/@me, ssh://git@host:22/x",
  "Each record has the key `ADR-YYYY-###`, and keys `VOTE-YYYY-###` are for votes.",
  "PASSWORD=$DB_PASSWORD PASSWORD=<your password> PASSWORD=changeme123",
  "password: z.string().min(8), password = process.env.PASSWORD_V2",
  "The password is 12-character, hashed. password: argon2id",
  "secret: prod-database-credentials-v2, token = refreshTokenFromStorage",
  "Authorization: Bearer YOUR_ACCESS_TOKEN_HERE",
  `ghp_${"x".repeat(36)} AKIAIOSFODNN7EXAMPLE xoxb-bot-token`,
  "Keys start with -----BEGIN PRIVATE KEY----- and live in the vault.",
  "commit 394f81fab87f71aa8938d91ff7a067c524ff344b, task-runner-for-the-2024-release-of-v2",
])("leaves %j alone", async (text) => {
  expect(await findSecrets(text)).toEqual([]);
});

test("gives each secret's line and range", async () => {
  expect(await findSecrets(`a\r\n\n${github}\nPASSWORD=hunter2`)).toEqual([
    { kind: "GitHub token", range: [4, 44], line: 3 },
    { kind: "password", range: [54, 61], line: 4 },
  ]);
});

test("a token is masked whatever surrounds it", async () => {
  const property = fc.asyncProperty(fc.string(), fc.string(), async (before, after) => {
    expect(await maskSecrets(`${before} ${github} ${after}`)).not.toContain(github);
  });
  await fc.assert(property, { seed: 1 });
});
