// A short tour of the real command line, on a sample project in a scratch home.

import { createScratch } from "../scripts/scratch.mjs";
import { writeSession } from "../scripts/sessions/write.mjs";

const INSTRUCTIONS = `# Kiln

A web shop for a pottery studio. Prices are whole cents.

## Test conventions

- Name each test after the behaviour that it checks, in one plain sentence.
- Build orders with the factory functions, so that each test states only the fields that matter to it.
- Use the fake clock for dates, and compare prices as whole cents.
- Keep each test independent of the others, with no shared state between them.
`;

const sample = createScratch();
const colour = process.stdout.isTTY && !process.env.NO_COLOR;
const bold = (text) => (colour ? `\x1b[1m${text}\x1b[22m` : text);
const quoted = (arg) => (/^[\w./:=@-]+$/.test(arg) ? arg : JSON.stringify(arg));
const say = (text) => console.log(`\n${bold(`# ${text}`)}`);

function run(...args) {
  const { status, stdout, stderr } = sample.run(args, { env: { FORCE_COLOR: colour ? "1" : "0" } });
  if (status !== 0) throw new Error(`carryover ${args[0]} exited with ${status}.\n${stderr}`);
  return stderr + stdout;
}

function show(...args) {
  console.log(bold(`$ carryover ${args.map(quoted).join(" ")}`));
  process.stdout.write(run(...args));
}

function prepareProject() {
  sample.git(["init", "-q"]);
  sample.write({
    "repo/CLAUDE.md": INSTRUCTIONS,
    "repo/src/api/orders.ts": "",
    "repo/src/api/orders.test.ts": "",
  });
  sample.git(["add", "."]);
  sample.git(["commit", "-qm", "Open the shop"]);
  sample.write({ "repo/src/api/orders.ts": "export function cancel() {}\n" });
  writeSession(sample.home, {
    cwd: sample.cwd,
    title: "Cancel an order",
    at: Date.now() - 600_000,
    steps: [
      { user: "Let a customer cancel an order until it ships. Do not change the orders table." },
      { edit: "src/api/orders.ts" },
      { run: "npm test", output: "AssertionError: expected 409 for a shipped order, got 200", exit: 1 },
    ],
  });
  run("install", "claude-code", "codex", "--command-hooks");
}

try {
  prepareProject();

  say("1. Continue in another agent. Claude Code hit its limit; `carryover continue codex` starts Codex on this:");
  show("continue", "--print");

  say("2. One memory everywhere. After `carryover install`, Codex gets your notes and your CLAUDE.md too.");
  show("remember", "No emoji in commits", "--global");
  show("context", "--host", "codex");

  say("3. See and trim what loads. The test conventions need to load only when a test is opened.");
  show("context", "--sections");
  show("review", "--approve", "split", "--yes");
} finally {
  sample.remove();
}
