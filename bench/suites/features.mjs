// Times every feature through every interface that has it, at the usual size and at ten times that, and prints a table.
// BENCH_FEATURES is a regular expression that selects features by name.
import { openMemory } from "../../dist/index.js";
import { startUi } from "../../scripts/browser.mjs";
import { CLI } from "../../scripts/scratch.mjs";
import { listFeatures } from "../features.mjs";
import { carryover, median, runProcess } from "../measure.mjs";
import { connect, createSample } from "../sample.mjs";
import { createTextGenerator, generateTranscripts } from "../transcripts.mjs";

const SIZES = [
  { notes: 200, sessions: 300, files: 300 },
  { notes: 2000, sessions: 3000, files: 3000 },
];
const HOSTS = ["claude-code", "codex", "claude-code", "gemini", "claude-code", "copilot"];
const RUNS = 5;
const selected = new RegExp(process.env.BENCH_FEATURES ?? "", "i");

/** A repository with instructions, notes and the sessions of several agents, beside two projects, one of them removed. */
function createProject({ notes, sessions, files }) {
  const sample = createSample({ notes, seed: 21 });
  const { prose, code } = createTextGenerator(22);
  const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
  sample.write({
    "other/README.md": prose(200),
    "repo/package.json": { scripts: { test: "vitest" } },
    "repo/CLAUDE.md": times(8, (n) => `## Part ${n}\n\n${prose(700)}\n`).join("\n"),
    ...Object.fromEntries([
      ...times(8, (n) => [`repo/.claude/rules/r${n}.md`, `---\npaths: ["src/m${n}/**"]\n---\n${prose(1200)}`]),
      ...times(files, (n) => [`repo/src/m${Math.floor(n / 20)}/f${n}.ts`, code(2000)]),
    ]),
  });
  sample.git(["add", "."]);
  sample.git(["commit", "-qm", "Start"]);
  sample.git(["init", "-q", "--bare", sample.path("remote.git")]);
  generateTranscripts(sample.home, { cwds: ["other", "removed"].map(sample.path), sessions: sessions / 10, seed: 23 });
  const own = generateTranscripts(sample.home, { cwds: [sample.cwd], sessions, hosts: HOSTS, seed: 24 });
  carryover(["doctor", "--fix", "--yes"], { ...sample, ok: [0, 1] });
  carryover(["install", "claude-code"], sample);
  return { ...sample, ...own };
}

/** Sends what the page sends to its server. Returns false if the page does not have this method. */
async function callAsPage({ address }, [method, ...args]) {
  const { origin, search } = new URL(address);
  // The server may close an idle connection while this process is blocked by a command.
  const request = { method: "POST", headers: { origin, connection: "close" }, body: JSON.stringify({ method, args }) };
  const { error } = await (await fetch(`${origin}/call${search}`, request)).json();
  if (error && !error.message.startsWith("The page cannot call")) throw new Error(error.message);
  return !error;
}

/** Returns the median milliseconds, or undefined if the interface does not have the feature. */
async function time(feature, send, name) {
  const times = [];
  for (let run = 0; run <= RUNS; run++) {
    const request = await feature(`${name}-${run}`);
    await request.prepare?.();
    const start = performance.now();
    if (!(await send(request))) return undefined;
    if (run > 0) times.push(performance.now() - start); // The first run only warms up.
  }
  return median(times);
}

async function measure(size) {
  const sample = createProject(size);
  const place = { cwd: sample.cwd, env: sample.env, ok: [0, 1] };
  const memory = await openMemory({ cwd: sample.cwd, env: sample.env });
  const mcp = await connect({ command: process.execPath, args: [CLI, "mcp"], cwd: sample.cwd, env: sample.env });
  const ui = await startUi(sample);
  const interfaces = [
    ({ command }) => command && carryover(command, place),
    ({ call: [method, ...args] }) => memory[method](...args).then(() => true),
    ({ tool, prompt }) => (tool ? mcp.call(...tool) : prompt && mcp.client.getPrompt({ name: prompt })),
    ({ call }) => callAsPage(ui, call),
  ];
  try {
    const startNode = () => runProcess(process.execPath, ["-e", "0"], place);
    const rows = new Map([["`node -e 0`", [await time(() => ({}), startNode)]]]);
    const features = Object.entries(listFeatures(sample, memory)).filter(([name]) => selected.test(name));
    for (const [row, [name, feature]] of features.entries()) {
      rows.set(name, []);
      for (const [column, send] of interfaces.entries())
        rows.get(name).push(await time(feature, send, `run-${row}-${column}`));
    }
    return rows;
  } finally {
    await Promise.all([memory.close(), mcp.close(), ui.stop()]);
    sample.remove();
  }
}

const [usual, large] = [await measure(SIZES[0]), await measure(SIZES[1])];
const round = (ms) => Number(ms.toPrecision(2)).toLocaleString("en");
console.log("| Feature | Command | Library | MCP | Page |\n| --- | --- | --- | --- | --- |");
for (const [name, times] of usual) {
  const cells = [0, 1, 2, 3].map((i) => (times[i] ? `${round(times[i])} / ${round(large.get(name)[i])} ` : ""));
  console.log(`| ${name} | ${cells.join("| ")}|`);
}
