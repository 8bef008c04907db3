import { sandbox } from "../support/sandbox.ts";

export const TOKEN = `ghp_${"aB3dE6gH9jK2".repeat(3)}`;

export const note = (body, { type = "project", description, modified = new Date().toISOString() } = {}) =>
  `---\ndescription: ${JSON.stringify(description ?? body.split("\n")[0])}\nmetadata:\n  type: ${type}\n  modified: ${modified}\n---\n\n${body}\n`;

/** The files of a memory folder with an entry for each note. A value is a body, or a whole file with front matter. */
export function memoryOf(notes) {
  const names = Object.keys(notes);
  const textOf = (name) => (notes[name].startsWith("---") ? notes[name] : note(notes[name]));
  return {
    "memory/MEMORY.md": names.map((name) => `- [${name}](${name}.md)\n`).join(""),
    ...Object.fromEntries(names.map((name) => [`memory/${name}.md`, textOf(name)])),
  };
}

export const PROJECT = {
  "repo/package.json": {
    name: "kiln",
    scripts: { test: "vitest", lint: "biome check", "db:migrate": "node scripts/migrate.js" },
    devDependencies: { vitest: "1", "@playwright/test": "1", "@acme/chart.js": "1" },
  },
  "repo/Makefile": ".PHONY: build\nCC := cc\nbuild docs: deps\n\tcc\ndeps:\n",
  "repo/justfile": "serve port='80':\n  run\n",
  "repo/.gitignore": "dist/\nconfig/secrets.json\n",
  "repo/scripts/migrate.js": "",
  "repo/src/api/orders.ts": "",
  "repo/src/billing/tax/rates.ts": "",
  "repo/docs/style.md": "Name things for what they are.\n",
};

export async function findingsIn(files, options = {}) {
  const box = sandbox({ ...PROJECT, ...files });
  return (await box.open(options)).doctor();
}

export const codesIn = async (files, options) => (await findingsIn(files, options)).map(({ code }) => code);
