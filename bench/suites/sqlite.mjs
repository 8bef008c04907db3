// The CPU time of whole processes with each SQLite library, on one Node that can use both.
import { CLI, createScratch } from "../../scripts/scratch.mjs";
import { installNode } from "../../scripts/tools.mjs";
import { median, report, runProcess } from "../measure.mjs";

const RUNS = 21;
const FLAGS = { "node:sqlite": "--experimental-sqlite", libsql: "--no-experimental-sqlite" };
const node = process.getBuiltinModule("node:sqlite") ? process.execPath : installNode("26");
const scratch = createScratch();
const event = (run) => ({
  hook_event_name: "UserPromptSubmit",
  session_id: run,
  cwd: scratch.cwd,
  prompt: "Why does kiln k7 need glaze g7?",
});
const JOBS = {
  "the prompt hook": (run) => ({ args: ["hook", "claude-code"], input: JSON.stringify(event(run)) }),
  search: () => ({ args: ["search", "kiln k7", "--json"] }),
  remember: (run) => ({ args: ["remember", `Shelf ${run} is for batch ${run}`] }),
};

function cpuMs(flag, { args, input }) {
  const argv = [flag, "--require", scratch.path("cpu.cjs"), CLI.replace(/js$/, "cjs"), ...args];
  const { user, system } = JSON.parse(runProcess(node, argv, { cwd: scratch.cwd, env: scratch.env, input }).stderr);
  return (user + system) / 1000;
}

try {
  scratch.write({
    "cpu.cjs": 'process.on("exit", () => require("fs").writeSync(2, JSON.stringify(process.cpuUsage())))',
  });
  for (let n = 0; n < 200; n++) scratch.write({ [`memory/note-${n}.md`]: `Kiln k${n} needs glaze g${n}.\n` });
  console.log(`  Node ${runProcess(node, ["--version"], {}).stdout.trim()}, 200 notes`);
  for (const [label, job] of Object.entries(JOBS)) {
    const times = { "node:sqlite": [], libsql: [] };
    for (let run = 0; run <= RUNS; run++)
      for (const [name, flag] of Object.entries(FLAGS)) times[name].push(cpuMs(flag, job(`${name}${run}`)));
    // The first run only fills the caches.
    const [builtIn, libsql] = Object.values(times).map((values) => median(values.slice(1)));
    const note = `libsql ${libsql.toFixed(1)} ms`;
    report(`${label}, CPU time with node:sqlite against libsql`, builtIn / libsql, { ms: builtIn, note });
  }
} finally {
  scratch.remove();
}
