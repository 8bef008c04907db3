import { applyPlan } from "../changes/apply.ts";
import { dataChange } from "../transcripts/records.ts";
import { requirePerson } from "../workspace/agent-mark.ts";
import { readData } from "../workspace/data.ts";
import { approvedInClaudeCode, TRUST } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface TrustState {
  root: string;
  trusted: boolean;
  /** The project was approved in Claude Code. That counts as trust too, and only Claude Code can revoke it. */
  approvedInClaudeCode: boolean;
}

export async function setTrust(workspace: Workspace, trusted: boolean): Promise<TrustState> {
  const { root, env } = workspace;
  if (trusted) requirePerson(env, "trust");
  await applyPlan(workspace, () => {
    const { [root]: since, ...others } = readData(workspace, TRUST).projects;
    if (trusted === (since !== undefined)) return [];
    const projects = trusted ? { ...others, [root]: new Date().toISOString() } : others;
    return [dataChange(workspace, TRUST, () => ({ projects }))];
  });
  const approved = approvedInClaudeCode(workspace, "settings") || approvedInClaudeCode(workspace, "outside-files");
  return { root, trusted, approvedInClaudeCode: approved };
}
