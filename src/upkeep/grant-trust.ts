import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import { readText } from "../system/files.ts";
import { requirePerson } from "../workspace/agent-mark.ts";
import { dataText, readData } from "../workspace/data.ts";
import { approvedInClaudeCode, TRUST } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface TrustState {
  root: string;
  trusted: boolean;
  /** Approval given there counts too, and only Claude Code can take it back. */
  approvedInClaudeCode: boolean;
}

export async function setTrust(workspace: Workspace, trusted: boolean): Promise<TrustState> {
  const { root, dataDir, env } = workspace;
  if (trusted) requirePerson(env, "trust");
  await applyPlan(workspace, () => {
    const { [root]: since, ...others } = readData(workspace, TRUST).projects;
    if (trusted === (since !== undefined)) return [];
    const projects = trusted ? { ...others, [root]: new Date().toISOString() } : others;
    const file = path.join(dataDir, TRUST.name);
    return [{ path: file, before: readText(file) ?? null, after: dataText(TRUST, { projects }) }];
  });
  const approved = approvedInClaudeCode(workspace, "settings") || approvedInClaudeCode(workspace, "outside-files");
  return { root, trusted, approvedInClaudeCode: approved };
}
