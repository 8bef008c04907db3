import { expect, test } from "vitest";
import { maskSecrets } from "../../src/secrets/index.ts";

const HEX_40 = "9f3c71be04a85d26c7e1b09a4f68d35e2c7a1b84";
const HEX_32 = HEX_40.slice(0, 32);

test.each([
  ["md5 of the file is fine\nAPI_KEY=%", HEX_32],
  ["the hash of this matches; API_KEY=%", HEX_40],
  ["HMAC-SHA256 key: %", HEX_32],
  ["auth_method=md5 password for app is %", HEX_32],
  ["For the build, the token is %", HEX_40],
  ["after rotation the API key for prod is %", HEX_40],
  ['new NetworkCredential("svc", "%")', HEX_40],
  ["gh secret set DEPLOY --body '%'", HEX_40],
])("a hexadecimal secret is masked in %j", async (text, value) => {
  expect(await maskSecrets(text.replace("%", value))).toBe(text.replace("%", "[masked]"));
});

test.each([`{ "title": "Hide the password", "commit": "${HEX_40}" }`, `The password form broke in \`${HEX_40}\``])(
  "a commit stays in %j",
  async (text) => expect(await maskSecrets(text)).toBe(text),
);
