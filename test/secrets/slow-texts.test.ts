import { expect, test } from "vitest";
import { maskSecrets } from "../../src/secrets/index.ts";
import { github, pem } from "./samples.ts";

test.each([
  "eyJ-",
  "://a:",
  "token=",
  "password=a.",
  "sk-",
  "xoxb-",
  "SG.",
  "curl ",
  "mysql ",
  "cookie: ",
  "dapi-",
  "password='",
  "_KEY ",
  "://a:b/",
  "\\neyJ",
  pem("A: b ", ""),
  `${github} `,
])("scans a megabyte of %j", async (piece) => {
  expect(await maskSecrets(`${piece.repeat(1e6 / piece.length)}\n\n! ${github}`)).toMatch(/! \[masked\]$/);
});
