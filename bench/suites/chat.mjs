// Measures the time to the first request of `chat -p` and `claude -p`, and the cost of resuming a huge transcript.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { openMemory } from "../../dist/index.js";
import { isolate } from "../../scripts/isolate.mjs";
import { CLI, createScratch } from "../../scripts/scratch.mjs";
import { installClient } from "../../scripts/tools.mjs";
import { MESSAGES_API } from "../../test/clients/drivers/claude-code.mjs";
import { scriptedApi } from "../../test/clients/drivers/client.mjs";
import { median, report } from "../measure.mjs";

const claude = installClient("claude");
isolate();

const PROMPT = "Why does module 7 retry its queue?";
const scratch = createScratch();
let arrived;
const api = await scriptedApi({
  ...MESSAGES_API,
  answer(...request) {
    arrived ??= performance.now();
    MESSAGES_API.answer(...request);
  },
});
const env = {
  ...scratch.env,
  PATH: "/usr/bin:/bin",
  ANTHROPIC_BASE_URL: api.url,
  ANTHROPIC_API_KEY: "placeholder",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
};

/** Milliseconds from the start of a process to the arrival of its first request. */
async function firstRequest(program, args) {
  [arrived, api.requests.length] = [undefined, 0];
  const start = performance.now();
  const [status] = await once(spawn(program, args, { cwd: scratch.cwd, env, stdio: "ignore" }), "close");
  if (status !== 0 || !arrived) throw new Error(`${program} ${args.join(" ")} exited with ${status}.`);
  return arrived - start;
}

async function compare(label) {
  const [ours, theirs] = [[], []];
  for (let run = 0; run < 10; run++) {
    ours.push(await firstRequest(process.execPath, [CLI, "chat", "-p", PROMPT]));
    theirs.push(await firstRequest(claude, ["-p", PROMPT]));
  }
  const [ms, peer] = [ours, theirs].map((times) => median(times.slice(1))); // The first round only warms up.
  report(`first request against claude -p, ${label}`, peer / ms, { ms, note: `claude ${peer.toFixed(0)} ms` });
}

/** 100 MB of turns that each read `bytes` of a file, with a summary after every `span` turns. */
function writeTranscript(bytes, span) {
  const sessionId = randomUUID();
  const fd = fs.openSync(`${scratch.projectDir}/${sessionId}.jsonl`, "w");
  let [parentUuid, size] = [null, 0];
  function add(type, content, more) {
    const message = content && { id: `msg_${size}`, role: type, model: "m", content };
    const record = { parentUuid, type, message, uuid: randomUUID(), cwd: scratch.cwd, sessionId, ...more };
    parentUuid = record.uuid;
    size += fs.writeSync(fd, `${JSON.stringify(record)}\n`);
  }
  for (let n = 1; size < 100e6; n++) {
    add("user", `What is wrong in module ${n}?`);
    add("assistant", [{ type: "tool_use", id: `toolu_${n}`, name: "Read", input: { file_path: `m${n}.ts` } }]);
    add("user", [
      { type: "tool_result", tool_use_id: `toolu_${n}`, content: "".padEnd(bytes, `const naïve${n} = "→";\n`) },
    ]);
    add("assistant", [{ type: "text", text: `Module ${n} retries for ever.` }]);
    if (n % span > 0) continue;
    add("system", undefined, { subtype: "compact_boundary", parentUuid: null });
    add("user", "A summary.", { isCompactSummary: true });
  }
  fs.closeSync(fd);
  return sessionId;
}

async function resume(label, bytes, span) {
  const id = writeTranscript(bytes, span);
  scratch.write({
    "peak.cjs":
      'process.on("exit", () => require("fs").writeFileSync(__dirname + "/peak", String(process.resourceUsage().maxRSS)))',
  });
  const ms = await firstRequest(process.execPath, [
    "-r",
    scratch.path("peak.cjs"),
    CLI,
    "chat",
    "-p",
    PROMPT,
    "--resume",
    id,
  ]);
  report(`resuming 100 MB, ${label}`, (scratch.read("peak") * 1024) / 1e6, { unit: "MB", atMost: 300, ms });
  fs.rmSync(`${scratch.projectDir}/${id}.jsonl`);
}

try {
  scratch.git(["init", "-q"]);
  scratch.write({ "repo/CLAUDE.md": "Keep each module small, and test it.\n".repeat(100) });
  await compare("a CLAUDE.md");
  const memory = await openMemory({ cwd: scratch.cwd, env });
  for (let n = 0; n < 200; n++) await memory.remember(`Module ${n} drains queue q${n} before it retries`);
  await memory.close();
  for (let n = 0; n < 10; n++)
    scratch.write({ [`repo/.claude/rules/r${n}.md`]: `---\npaths: ["m${n}/**"]\n---\nRule ${n}` });
  await compare("with 10 rules and 200 notes");
  await resume("compacted now and then", 8000, 100);
  await resume("never compacted", 8000, Infinity);
  await resume("never compacted, in tiny records", 10, Infinity);
  await resume("never compacted, in records of 5 MB", 5e6, Infinity);
} finally {
  api.close();
  scratch.remove();
}
