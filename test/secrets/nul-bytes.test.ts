import { expect, test } from "vitest";
import { maskSecrets } from "../../src/secrets/index.ts";

const VALUE = "q7Lm2Xv9Tz4Rb8KcW3nY";

test.each([0, 1])("secrets in a printed UTF-16 file are masked, from byte %i on", async (from) => {
  const printed = Buffer.from(` password = ${VALUE}\nport = 80\nAPI_KEY=${VALUE}`, "utf16le").toString("utf8", from);
  const masked = await maskSecrets(printed);
  expect(masked.replaceAll("\0", "").trim()).toBe("password = [masked]\nport = 80\nAPI_KEY=[masked]");
  expect(await maskSecrets(masked)).toBe(masked);
});

test("where NULs separate fields, a secret ends with its field", async () => {
  expect(await maskSecrets(`API_KEY=${VALUE}\0PORT=80\0`)).toBe("API_KEY=[masked]\0PORT=80\0");
});
