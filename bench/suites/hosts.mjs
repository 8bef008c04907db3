// Hooks as whole processes, through the command that `install` registers, and the MCP server beside the reference one.
import { CLI } from "../../scripts/scratch.mjs";
import { carryover, report, runProcess, timeAgainstNode, timeSideBySide } from "../measure.mjs";
import { connect, createSample, memoryServer } from "../sample.mjs";
import { createTextGenerator, wordAt } from "../transcripts.mjs";

async function timeHooks(notes, sessions, isTarget) {
  const sample = createSample({ notes, sessions });
  const { prose } = createTextGenerator(3);
  const rules = Array.from({ length: 8 }, (_, n) => [
    `repo/.claude/rules/r${n}.md`,
    `---\npaths: ["src/m${n}/**"]\n---\n${prose(1200)}`,
  ]);
  sample.write({ "repo/CLAUDE.md": prose(6000), "repo/src/m3/a.ts": "", ...Object.fromEntries(rules) });
  carryover(["install", "codex"], sample);
  const { command } = JSON.parse(sample.read("home/.codex/hooks.json")).hooks.Stop[0].hooks[0];
  const events = [
    ["start", 2.5, () => ({ hook_event_name: "SessionStart", source: "startup" })],
    [
      "prompt",
      3,
      (run) => ({ hook_event_name: "UserPromptSubmit", prompt: run % 2 ? sample.notes[run].description : prose(200) }),
    ],
    ["tool", 2.5, () => ({ hook_event_name: "PostToolUse", tool_input: { command: "cat src/m3/a.ts" } })],
    ["end-of-turn", undefined, () => ({ hook_event_name: "Stop" })],
  ];
  for (const [name, atMost, fields] of events) {
    const input = (run) => JSON.stringify({ session_id: `${name}-${run}`, cwd: sample.cwd, ...fields(run) });
    const { ratio, ms } = await timeAgainstNode(sample, (run) =>
      runProcess("/bin/sh", ["-c", command], { ...sample, input: input(run) }),
    );
    report(`${name} hook, ${notes} notes and ${sessions} sessions`, ratio, {
      ms,
      atMost: isTarget ? atMost : undefined,
    });
  }
  const failures = JSON.parse(carryover(["--json"], sample).stdout).hooks.flatMap((hook) => hook.failures);
  sample.remove();
  if (failures.length > 0) throw new Error(failures[0].message);
}

async function timeServer() {
  const sample = createSample({ notes: 10_000 });
  const servers = {
    ours: { command: process.execPath, args: [CLI, "mcp"], cwd: sample.cwd, env: sample.env },
    theirs: memoryServer(sample, sample.notes),
  };
  const compare = (label, { ours, theirs }, atLeast) =>
    report(`${label}: times as fast as server-memory`, theirs / ours, {
      ms: ours,
      note: `it takes ${theirs.toFixed(1)} ms`,
      atLeast,
    });
  const opened = [];
  const launch = (server) => async () => {
    opened.push(await connect(server));
    await opened.at(-1).client.listTools();
  };
  compare(
    "MCP, launch to tool list",
    await timeSideBySide({ ours: launch(servers.ours), theirs: launch(servers.theirs) }, 9),
    1,
  );
  const [ours, theirs] = opened;
  const query = (run) => ({ query: wordAt(1000 + 97 * run) });
  const searches = {
    ours: (run) => ours.call("search", query(run)),
    theirs: (run) => theirs.call("search_nodes", query(run)),
  };
  compare("MCP search, 10,000 notes", await timeSideBySide(searches), 2);
  await Promise.all(opened.map(({ close }) => close()));
  sample.remove();
}

await timeHooks(200, 300, true);
await timeHooks(2000, 3000, false);
await timeServer();
