// Files as people and their editors save them: each gives the clean file's result, or the doctor names the cause.
import { expect, test } from "vitest";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";

const CLEAN = {
  "repo/CLAUDE.md": "# Kiln\n\n<!-- hidden -->\n\nRead @docs/style.md first.\n",
  "repo/docs/style.md": "Name things plainly.\n",
  "repo/.claude/rules/api.md": "---\npaths:\n  - src/**\n---\nValidate input.\n",
  "repo/.claude/settings.json": '{\n  "claudeMdExcludes": ["**/CLAUDE.local.md"]\n}\n',
  "memory/MEMORY.md": "# Notes\n\n- [Glazes](glazes.md) — drying\n",
  "memory/glazes.md": "---\ndescription: How glazes dry\nmetadata:\n  type: feedback\n---\n\nGlazes dry overnight.\n",
};
const REST = { "repo/src/a.ts": "", "repo/CLAUDE.local.md": "Excluded", "repo/.gitignore": "CLAUDE.local.md\n" };

const FORMS = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a byte-order mark": (text) => `\uFEFF${text}`,
  "both of those": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  "no last line end": (text) => text.trimEnd(),
  "spaces at line ends": (text) => text.replaceAll("\n", " \n"),
  "tabs to indent": (text) => text.replace(/^ {2}/gm, "\t"),
  "a blank first line": (text) => `\n${text}`,
  "CR alone": (text) => text.replaceAll("\n", "\r"),
  "UTF-16": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
};

async function outcome(files) {
  const box = sandbox({ ...REST, ...files });
  const memory = await box.open();
  const squeezed = (text) => text.replace(/\s+/g, " ");
  const result = {
    files: (await memory.context({ touch: ["src/a.ts"] })).files.map(({ when, content }) => [when, squeezed(content)]),
    notes: (await memory.notes()).map(({ type, description }) => [type, description]),
    found: (await memory.search("overnight")).map(({ name }) => name),
  };
  return { result, blamed: (await memory.doctor()).map(({ path }) => path), at: box.path };
}

test.each(Object.keys(FORMS).flatMap((form) => Object.keys(CLEAN).map((name) => [name, form])))(
  "%s with %s",
  async (name, form) => {
    if (!/CRLF|both/.test(form)) needs("a fast disk");
    const [clean, saved] = [await outcome(CLEAN), await outcome({ ...CLEAN, [name]: FORMS[form](CLEAN[name]) })];
    expect(clean.blamed).toEqual([]);
    if (/CRLF|mark|both|last line|spaces/.test(form)) expect(saved.blamed).toEqual([]);
    if (!saved.blamed.includes(saved.at(name))) expect(saved.result).toEqual(clean.result);
  },
);
