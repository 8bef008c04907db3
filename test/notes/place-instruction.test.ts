import { expect, test } from "vitest";
import { placeInstruction } from "../../src/upkeep/place-instruction.ts";
import { sandbox } from "../support/sandbox.ts";

const OWN = "## Other instructions\n\n";
const REGION = "<!-- BEGIN:tool -->\n## Rules\n- g\n<!-- END:tool -->\n";

/** `|` marks where the text of the last column goes. */
const CASES = [
  ["an empty file", "|", "- new\n"],
  ["a plain list", "- a\n|", "- new\n"],
  ["a heading in code or front matter", "---\n# a: b\n---\n```sh\n# build\n```\n|", "\n- new\n"],
  ["only a title", "# App\n- a\n|", "- new\n"],
  ["a heading that is not its title", "@more.md\n# Testing\n- a\n|", "\n# Other instructions\n\n- new\n"],
  ["a section's name for a title", "# Testing\n- a\n|", "\n# Other instructions\n\n- new\n"],
  ["a generated title", "<!-- BEGIN:x -->\n# Rules\n<!-- END:x -->\n|", "\n# Other instructions\n\n- new\n"],
  ["sections", "# App\n## Testing\n- a\n|", `\n${OWN}- new\n`],
  ["an underlined heading", "Testing\n-------\n- a\n|", `\n${OWN}- new\n`],
  ["sections of level 1", "# Build\n# Testing\n- a\n|", "\n# Other instructions\n\n- new\n"],
  ["its own section", `# App\n${OWN}- a\n|`, "- new\n"],
  ["its own section, before another", `${OWN}- a\n|\n### Testing\n- b\n`, "- new\n"],
  ["its own section, before a generated region", `${OWN}- a\n|${REGION}`, "- new\n\n"],
  ["a generated region", `- a\n\n${REGION}|`, `\n${OWN}- new\n`],
  ["its heading in a generated region", `<!-- tool:start -->\n${OWN}- g\n<!-- /tool -->\n|`, `\n${OWN}- new\n`],
  ["a generated region with no end", "- a\n|\n<!-- BEGIN GENERATED -->\n## Rules\n- g\n", "- new\n"],
  ["a comment with no end", "|<!-- later\n- b\n", "- new\n\n"],
  ["a code fence with no end", "## Build\n````sh\nmake\n```\n|", `\`\`\`\`\n\n${OWN}- new\n`],
  ["a code fence that only opens", `${OWN}~~~\n|`, "~~~\n\n- new\n"],
];

test.each(CASES)("a line is placed in a file with %s", async (_, marked, added) => {
  for (const respell of [
    (text) => text,
    (text) => `\uFEFF${text}`,
    (text) => (marked === "|" ? text : text.replaceAll("\n", "\r\n")),
  ])
    expect(await placeInstruction(respell(marked.replace("|", "")), "- new")).toBe(respell(marked.replace("|", added)));
});

test("a promoted note's open fence does not swallow the rest of the file", async () => {
  expect(await placeInstruction(`${OWN}## Next\n`, "```sh\nmake")).toBe(`${OWN}\`\`\`sh\nmake\n\`\`\`\n\n## Next\n`);
});

test("saved and promoted lines share one section, and can be undone", async () => {
  const text = "# App\n\n## Testing\n\n- Run vitest";
  const box = sandbox({ "repo/CLAUDE.md": text, "memory/tabs.md": "Indent with tabs" });
  const memory = await box.open();
  await memory.instruct("Deploy on Tuesdays", { to: "project" });
  await memory.promote("tabs", { to: "project" });
  expect(box.read("repo/CLAUDE.md")).toBe(`${text}\n\n${OWN}- Deploy on Tuesdays\n- Indent with tabs\n`);
  await memory.undo();
  await memory.undo();
  expect(box.read("repo/CLAUDE.md")).toBe(text);
});
