// Asks the real Claude Code what each case loads, and stores the answer as the case's `expect`.
// usage: npm run parity:record -- [NAME-PART] [--ignore-case] [--cases FILE]
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { useCaseDisk } from "../../scripts/case-disk.mjs";
import { isolate } from "../../scripts/isolate.mjs";
import { installClient } from "../../scripts/tools.mjs";
import { runClaudeCode } from "../clients/drivers/claude-code.mjs";
import { CASES, CASES_IGNORING_CASE, layOut, RECORDED_ROOT, readCases } from "./cases.mjs";

const SCOPES = { Managed: "managed", User: "user", Project: "project", Local: "local", AutoMem: "auto" };
const CUT_NOTICE = /\n\n> WARNING: [^\n]*$/;

function loadedFile({ path: file, type, content }) {
  const truncated = type === "AutoMem" && CUT_NOTICE.test(content);
  return {
    path: file,
    scope: SCOPES[type] ?? type,
    content: truncated ? content.replace(CUT_NOTICE, "") : content,
    truncated,
  };
}

function attachments(env, sessionId) {
  const projects = path.join(env.CLAUDE_CONFIG_DIR ?? path.join(env.HOME, ".claude"), "projects").normalize();
  const transcript = fs
    .readdirSync(projects)
    .map((dir) => path.join(projects, dir, `${sessionId}.jsonl`))
    .find(fs.existsSync);
  return readCases(transcript).flatMap((record) => record.attachment ?? []);
}

/** A nested AGENTS.md arrives as text after the tool call; every other touched file as a record. */
function touchedFiles(attachment) {
  if (attachment.type === "nested_memory") return [attachment.content];
  if (attachment.type !== "hook_additional_context") return [];
  return attachment.content.flatMap((text) => {
    const [, file, content] = text.match(/^Contents of (.+?):\n\n(.*)$/s) ?? [];
    return file ? [{ path: file, type: "Project", content }] : [];
  });
}

async function observe(test, root) {
  const { cwd, env, args, touch, relative, entry } = layOut(test, root, "/etc/claude-code");
  const replies = touch.map((file) => ({ tool: "Read", input: { file_path: file } }));
  const { events, stderr } = await runClaudeCode({ cwd, env, replies, args: ["--allowedTools", "Read", ...args] });
  const init = events.find((event) => event.subtype === "init");
  if (!init) throw new Error(`${test.name}: Claude Code did not start: ${stderr}`);
  const seen = attachments(env, init.session_id);
  const memoryDir = init.memory_paths?.auto;
  return {
    memoryDir: memoryDir ? relative(memoryDir).replace(/\/$/, "") : null,
    start: (seen.find(({ type }) => type === "instructions")?.files ?? []).map(loadedFile).map(entry),
    touched: seen.flatMap(touchedFiles).map(loadedFile).map(entry),
  };
}

installClient("claude");
isolate();
const { values, positionals } = parseArgs({
  options: { cases: { type: "string" }, "ignore-case": { type: "boolean" } },
  allowPositionals: true,
});
const root = values["ignore-case"] ? path.join(useCaseDisk(), "case") : RECORDED_ROOT;
const file = values.cases ?? (values["ignore-case"] ? CASES_IGNORING_CASE : CASES);
const cases = readCases(file);
for (const test of cases) if (test.name.includes(positionals[0] ?? "")) test.expect = await observe(test, root);
fs.writeFileSync(file, cases.map((test) => `${JSON.stringify(test)}\n`).join(""));
