// Checks that each real transcript gives exactly its typed prompts, and is found by its queries.
// Usage: node checks/real-transcripts.mjs FOLDER   (the folder contains expected.jsonl; build first)
import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { createScratch, slug } from "../scripts/scratch.mjs";

const folder = process.argv[2];
const lines = fs.readFileSync(path.join(folder, "expected.jsonl"), "utf8").trim().split("\n");
const cases = lines.map((line) => JSON.parse(line));
const scratch = createScratch();

function getTranscriptPath({ host, file, path: original, sessionId, cwd }) {
  const name = path.basename(original);
  if (host === "codex") return `.codex/sessions/2026/01/01/rollout-${sessionId}.jsonl`;
  if (host === "gemini") return `.gemini/tmp/project/chats/session-${sessionId}${path.extname(file)}`;
  return `.claude/projects/${slug(cwd)}/${sessionId}${name.startsWith("agent-") ? `/subagents/${name}` : ".jsonl"}`;
}

function runJson(...args) {
  const { status, stdout, stderr } = scratch.run([...args, "--all-projects", "--json"]);
  if (status !== 0) throw new Error(stderr.trim());
  return JSON.parse(stdout);
}

function findFaults({ sessionId, typed, find }) {
  // The labels leave out words typed while refusing a tool.
  const prompts = runJson("sessions", sessionId).turns.filter((turn) => turn.role === "user" && !turn.refusal);
  const starts = prompts.map(({ text }) => [...text].slice(0, 80).join(""));
  const missed = find.filter((query) => runJson("search", query, "--in", "sessions")[0]?.sessionId !== sessionId);
  return [
    ...(isDeepStrictEqual(starts, typed) ? [] : [`gives the prompts ${JSON.stringify(starts)}`]),
    ...missed.map((query) => `is not first for "${query}"`),
  ];
}

try {
  scratch.write({ "home/.gemini/tmp/project/.project_root": scratch.cwd });
  for (const transcript of cases)
    scratch.write({ [`home/${getTranscriptPath(transcript)}`]: fs.readFileSync(path.join(folder, transcript.file)) });
  const faults = cases.flatMap((transcript) => findFaults(transcript).map((fault) => `${transcript.file} ${fault}`));
  console.log([...faults, `${cases.length} transcripts, ${faults.length} faults`].join("\n"));
  process.exitCode = faults.length > 0 ? 1 : 0;
} finally {
  scratch.remove();
}
