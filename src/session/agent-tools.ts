// The `tools` and `disallowedTools` of an agent's definition.
import { splitFrontMatter } from "../markdown/front-matter.ts";
import { parseFields } from "../markdown/yaml.ts";
import { readText } from "../system/files.ts";
import type { AgentDefinition } from "../workspace/agents.ts";

export interface Agent extends AgentDefinition {
  /** Whether it may use this file tool in the project. */
  mayUse(tool: string): boolean;
}

const namesIn = (list: unknown): string[] => [list ?? []].flat().flatMap((item) => String(item).split(/[\s,]+/));

export function withToolLimits(agent: AgentDefinition): Agent {
  const { tools, disallowedTools } = parseFields(splitFrontMatter(readText(agent.path) ?? "").yaml).data;
  const [allowed, denied] = [namesIn(tools ?? "*"), namesIn(disallowedTools)];
  return { ...agent, mayUse: (tool) => (allowed.includes("*") || allowed.includes(tool)) && !denied.includes(tool) };
}
