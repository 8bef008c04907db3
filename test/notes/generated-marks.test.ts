// Marks that say in other words, or further down, that a tool would overwrite a new line.
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

test.each([
  ["> Auto-generated from docs/ai. Edits will be overwritten.", ""],
  ["Any changes made here will be lost.", "# Kiln\n\n"],
  ["<!-- Managed by chezmoi; changes will be lost -->", ""],
  ["<!-- 此文件自动生成，请勿修改 -->", ""],
  ["<!-- Automatisch generiert, bitte nicht bearbeiten -->", ""],
  ["<!-- Do not edit below this line -->", "- Mine\n".repeat(400)],
  ["<!-- Everything below is auto-generated -->", "- Mine\r\n".repeat(20)],
])("a file with %j is refused, and the error quotes its notice", async (mark, above) => {
  const text = `${above}${mark}\n\n- One\n`;
  const box = sandbox({ "repo/CLAUDE.md": text });
  await expect((await box.open()).instruct("Two", { to: "project" })).rejects.toThrow(mark);
  expect(box.read("repo/CLAUDE.md")).toBe(text);
});

test.each([
  "Changes to files in gen/ will be overwritten.",
  "<!-- 目录自动生成 -->",
  "# Kiln\n<!-- Do not edit below this line -->\n- One\n<!-- End of the tool's part -->",
])("a file with %j accepts a new line", async (text) => {
  const box = sandbox({ "repo/CLAUDE.md": `${text}\n` });
  await (await box.open()).instruct("Two", { to: "project" });
  expect(box.read("repo/CLAUDE.md")).toContain("- Two");
});
