// The project that the docs' examples and the screenshot run on.
import { createScratch } from "./scratch.mjs";

/** A small web shop with instruction files of each kind, in a scratch home. */
export function openSample() {
  const scratch = createScratch();
  scratch.git(["init", "-q"]);
  scratch.write({
    "home/.claude/CLAUDE.md": "Answer briefly. Show the command before you explain it.\n",
    "repo/README.md": "# Kiln\n\nA web shop for a pottery studio.\n",
    "repo/package.json": { name: "kiln", scripts: { test: "vitest run", lint: "biome check" } },
    "repo/CLAUDE.md": [
      "# Kiln",
      "",
      "Run `npm test` before each commit.",
      "Follow @docs/style.md in all new code.",
      "",
      "<!-- Never deploy on a Friday. -->",
      "",
    ].join("\n"),
    "repo/AGENTS.md": "Prices are whole cents.\n",
    "repo/docs/style.md": "Name things for what they are.\nA comment says why.\n",
    "repo/.claude/rules/api.md": '---\npaths: ["src/api/**"]\n---\nEvery handler validates its input.\n',
    "repo/src/api/orders.ts": "export const orders = [];\n",
    "repo/src/billing/CLAUDE.md": "Never round before the last step.\n",
    "repo/src/billing/invoice.ts": "export const invoices = [];\n",
  });
  return scratch;
}
