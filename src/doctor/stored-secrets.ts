// Finds secrets that hosts have stored in plain text. carryover masks its own copies, but never changes a host's files.
import path from "node:path";
import { HOSTS, type Transcript } from "../hosts/index.ts";
import { findSecrets, MASK } from "../secrets/index.ts";
import { errorMessage } from "../system/errors.ts";
import { statIfExists } from "../system/files.ts";
import { count } from "../system/format.ts";
import { readFileLines } from "../system/json-lines.ts";
import { findProject } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Finding } from "./check.ts";

const SECRET = { code: "secret", severity: "error" } as const;

async function* secretLines(file: string): AsyncGenerator<{ line: number; kind: string; json: string }> {
  let line = 0;
  for (const { bytes } of readFileLines(file)) {
    const json = bytes.toString();
    // Decode these escapes, or the "n" of "\n" would become part of the token that follows it.
    const [secret] = await findSecrets(json.replace(/\\[nrt]/g, "\n"));
    line++;
    if (secret) yield { line, kind: secret.kind, json };
  }
}

async function scanTranscript(transcript: Transcript, sessionId: string): Promise<Finding[]> {
  const { host, path } = transcript;
  const found: { line?: number; kind?: string }[] = [];
  if (/\.jsonl?$/.test(path) && transcript.key === path) {
    for await (const { line, kind } of secretLines(path)) found.push({ line, kind });
  } else {
    // A database has no lines. Its reader returns masked text, so look for the mask.
    for await (const { turns } of HOSTS[host].read(transcript))
      for (const { text, actions = [] } of turns) if ([text, ...actions].join().includes(MASK)) found.push({});
  }
  const [first] = found;
  if (!first) return [];
  const what = `a secret${first.kind ? ` (${first.kind})` : ""} in plain text, in ${count(found.length, "place")}`;
  const removal =
    host === "claude-code" ? `run \`carryover purge --session ${sessionId}\`` : "delete the session there";
  const message = `The ${HOSTS[host].label} session ${sessionId} contains ${what}.`;
  return [{ ...SECRET, path, line: first.line, target: sessionId, message, fix: `Revoke it, then ${removal}.` }];
}

async function scanPromptHistory(file: string, root: string | undefined): Promise<Finding[]> {
  const findings: Finding[] = [];
  for await (const { line, kind, json } of statIfExists(file)?.isFile() ? secretLines(file) : []) {
    const project = /"project": ?("(?:[^"\\]|\\["\\/])*")/.exec(json)?.[1];
    if (root && project && findProject(JSON.parse(project)).root !== root) continue;
    const message = `This prompt contains a secret (${kind}) in plain text.`;
    findings.push({ ...SECRET, path: file, line, message, fix: "Revoke it, then delete the line." });
  }
  return findings;
}

/** Searches the given sessions and this project's prompts. Without `sessionIds`, it searches those of every project. */
export async function findStoredSecrets(workspace: Workspace, sessionIds?: Set<string>): Promise<Finding[]> {
  const findings: Finding[] = [];
  const reportUnreadable = (path: string) => (error: unknown) => {
    const [message, fix] = [`This could not be searched for secrets: ${errorMessage(error)}`, "Make it readable."];
    findings.push({ code: "not-checked", severity: "warning", path, message, fix });
  };
  for (const host of Object.values(HOSTS)) {
    for (const transcript of host.list(workspace, { onProblem: reportUnreadable(host.transcriptsDir(workspace)) })) {
      try {
        const { sessionId } = await host.head(transcript);
        if (sessionIds?.has(sessionId) ?? true) findings.push(...(await scanTranscript(transcript, sessionId)));
      } catch (error) {
        reportUnreadable(transcript.path)(error);
      }
    }
  }
  const history = path.join(workspace.configDir, "history.jsonl");
  const prompts = await scanPromptHistory(history, sessionIds && workspace.root).catch(reportUnreadable(history));
  return findings.concat(prompts ?? []);
}
