// Reads an agent's definition from `.claude/agents/`.
import { splitFrontMatter } from "../markdown/front-matter.ts";
import { parseFields } from "../markdown/yaml.ts";
import { readText } from "../system/files.ts";
import { isInside } from "../system/paths.ts";
import { requireUtf8 } from "../system/utf8.ts";
import { findAgent } from "../workspace/subagents.ts";
import { isUntrustedFile, untrustedError } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Agent } from "./state.ts";

const parseToolNames = (list: unknown): string[] => [list ?? []].flat().flatMap((item) => String(item).split(/[\s,]+/));

export function readAgent(workspace: Workspace, name: string): Agent {
  const agent = findAgent(workspace, name);
  const isInRepository = isInside(workspace.checkout, agent.path) && !isInside(workspace.configDir, agent.path);
  if (isInRepository && isUntrustedFile(workspace, agent.path))
    throw untrustedError(`${agent.path} links out of the repository.`);
  requireUtf8(agent.path, agent.prompt);
  const { tools, disallowedTools } = parseFields(splitFrontMatter(readText(agent.path) ?? "").yaml).data;
  const [allowed, denied] = [parseToolNames(tools ?? "*"), parseToolNames(disallowedTools)];
  return {
    ...agent,
    model: agent.model === "inherit" ? undefined : agent.model,
    mayUse: (tool) => (allowed.includes("*") || allowed.includes(tool)) && !denied.includes(tool),
  };
}
