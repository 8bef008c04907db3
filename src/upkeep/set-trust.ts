import { applyPlan } from "../changes/apply.ts";
import { planDataChange } from "../transcripts/records.ts";
import { readData } from "../workspace/data-folder.ts";
import { refuseIfAgent } from "../workspace/started-by-agent.ts";
import { findTrustedSpellings, isApprovedInClaudeCode, TRUST_FILE } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface TrustState {
  root: string;
  trusted: boolean;
  /** The project was approved in Claude Code. That counts as trust too, and only Claude Code can revoke it. */
  approvedInClaudeCode: boolean;
}

export async function setTrust(workspace: Workspace, trusted: boolean): Promise<TrustState> {
  const { root, env } = workspace;
  if (trusted) refuseIfAgent(env, "trust");
  await applyPlan(workspace, () => {
    const keys = findTrustedSpellings(workspace, root);
    if (trusted === keys.length > 0) return [];
    const all = Object.entries(readData(workspace, TRUST_FILE).projects);
    const others = Object.fromEntries(all.filter(([key]) => !keys.includes(key)));
    const projects = trusted ? { ...others, [root]: new Date().toISOString() } : others;
    return [planDataChange(workspace, TRUST_FILE, () => ({ projects }))];
  });
  const approved = isApprovedInClaudeCode(workspace, "settings") || isApprovedInClaudeCode(workspace, "outside-files");
  return { root, trusted, approvedInClaudeCode: approved };
}
