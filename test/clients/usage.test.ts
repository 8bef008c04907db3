// What each real client records of the notes that it was given and that it opened.
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { runClaudeCode } from "./drivers/claude-code.mjs";
import { runCodex } from "./drivers/codex.mjs";
import { runCopilot } from "./drivers/copilot.mjs";
import { runGemini } from "./drivers/gemini.mjs";
import { runOpenCode } from "./drivers/opencode.mjs";
import { runPi } from "./drivers/pi.mjs";
import { qwenShell, runQwen } from "./drivers/qwen.mjs";

const call =
  (tool, field, more = {}) =>
  (value) => ({ tool, input: { [field]: value, ...more } });
const HOSTS = {
  "claude-code": {
    run: runClaudeCode,
    args: ["--allowedTools=Bash,Read,mcp__carryover__read"],
    read: call("Read", "file_path"),
    shell: call("Bash", "command"),
    mcp: call("mcp__carryover__read", "name"),
    resume: ["-c", "--fork-session"],
  },
  codex: {
    run: runCodex,
    args: ["--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"],
    read: (file) => call("exec_command", "cmd")(`sed -n 1,20p '${file}'`),
    shell: call("exec_command", "cmd"),
    mcp: (name) => ({ ...call("read", "name")(name), namespace: "mcp__carryover" }),
    resume: ["resume", "--last"],
  },
  gemini: {
    run: runGemini,
    args: ["--yolo", "--include-directories", "../home"],
    read: call("read_file", "file_path"),
    shell: call("run_shell_command", "command"),
    mcp: call("mcp_carryover_read", "name"),
    resume: ["--resume", "latest"],
  },
  opencode: {
    run: runOpenCode,
    args: [],
    read: call("read", "filePath"),
    shell: call("bash", "command", { description: "Run" }),
    mcp: call("carryover_read", "name"),
    resume: ["--continue"],
  },
  copilot: {
    run: runCopilot,
    args: ["--allow-all-paths"],
    read: call("view", "path"),
    shell: call("bash", "command", { description: "Run" }),
    mcp: call("carryover-read", "name"),
    resume: ["--continue"],
  },
  qwen: {
    run: runQwen,
    args: [],
    read: call("read_file", "file_path"),
    shell: qwenShell,
    mcp: call("mcp__carryover__read", "name"),
    resume: ["--continue"],
  },
  pi: {
    run: runPi,
    args: [],
    read: call("read", "path"),
    shell: call("bash", "command"),
    mcp: call("mcp__carryover__read", "name"),
    resume: ["--continue"],
  },
};

test.each(Object.keys(HOSTS))("%s records each use of a note once", async (host) => {
  const { run, args, read, shell, mcp, resume } = HOSTS[host];
  const box = sandbox({
    "memory/glaze.md":
      "---\ndescription: Glaze firing tests hang without the fake clock\n---\nThey need the fake clock.",
    "memory/viewed.md": "Clay arrives on Mondays.",
    "memory/printed.md": "Shelves are numbered.",
    "memory/named.md": "An upload failed with an error once.",
    "memory/listed.md": "Aprons hang by the door.",
  });
  box.json(["install", host]);
  const env = { ...box.env, OPENCODE_PERMISSION: '{"external_directory":"allow"}' };
  const replies = [
    read(box.path("memory/viewed.md")),
    shell(`cat ${box.path("memory/printed.md").replace(box.home, "~")}`),
    mcp("named"),
    shell(`ls ${box.path("memory/listed.md")}`),
    { text: "Done." },
  ];
  const prompt = "Why do the glaze firing tests hang without the fake clock?";
  const { stderr } = await run({ cwd: box.cwd, env, args, prompt, replies });
  await run({ cwd: box.cwd, env, args: [...args, ...resume], prompt: "Thanks" });
  const { notes } = await (await box.open()).usage();
  const counts = Object.entries(notes).map(([file, use]) => [file.split("/").at(-1), [use.recalled, use.opened]]);
  expect(Object.fromEntries(counts), stderr).toEqual({
    "glaze.md": [1, 0],
    "viewed.md": [0, 1],
    "printed.md": [0, 1],
    "named.md": [0, 1],
  });
});
