// Subagent definitions: Markdown files with front matter, under `agents/` in a `.claude` folder.
import path from "node:path";
import { splitFrontMatter } from "../markdown/front-matter.ts";
import { parseFields } from "../markdown/yaml.ts";
import { CarryoverError, tryOrUndefined } from "../system/errors.ts";
import { listFolder, MIB, readText, statIfExists } from "../system/files.ts";
import { ancestors, isInside, realPath } from "../system/paths.ts";
import type { Workspace } from "./workspace.ts";

const MEMORY_SCOPES = ["user", "project", "local"] as const;

export interface AgentDefinition {
  name: string;
  path: string;
  description?: string;
  model?: string;
  prompt: string;
  memory?: { scope: (typeof MEMORY_SCOPES)[number]; dir: string };
}

const nonBlank = (value: unknown): string | undefined => (typeof value === "string" && value.trim()) || undefined;

function memoryFolder({ configDir, cwd }: Workspace, scope: string, name: string): string {
  // The name may come from a cloned repository, so it must not be able to choose a path outside the parent folder.
  const folder = name.replace(/[\\/:\0]|^\.+$/g, "-");
  if (scope === "user") return path.join(configDir, "agent-memory", folder);
  return path.join(cwd, ".claude", scope === "local" ? "agent-memory-local" : "agent-memory", folder);
}

function readDefinition(workspace: Workspace, file: string): AgentDefinition[] {
  const { yaml, body } = splitFrontMatter(readText(file, 4 * MIB) ?? "");
  const { data } = parseFields(yaml);
  const name = nonBlank(data.name);
  if (!name) return [];
  const scope = MEMORY_SCOPES.find((known) => known === data.memory);
  const memory = scope && { scope, dir: memoryFolder(workspace, scope, name) };
  const [description, model] = [nonBlank(data.description), nonBlank(data.model)];
  return [{ name, path: file, description, model, prompt: body.trim(), memory }];
}

function findDefinitions(workspace: Workspace, dir: string, visited: Set<string>): AgentDefinition[] {
  if (visited.has(realPath(dir))) return [];
  visited.add(realPath(dir));
  return listFolder(dir).flatMap(({ name }) => {
    const file = path.join(dir, name);
    try {
      if (statIfExists(file)?.isDirectory()) return findDefinitions(workspace, file, visited);
      return name.endsWith(".md") ? readDefinition(workspace, file) : [];
    } catch {
      return []; // One file that cannot be read must not hide the other agents.
    }
  });
}

/** If definitions share a name, the managed one wins, then the nearest one in the project, then the user's. */
function listAgents(workspace: Workspace): AgentDefinition[] {
  const { managedDir, configDir, cwd, checkout, sources } = workspace;
  const project = sources.includes("project") ? ancestors(cwd).filter((dir) => isInside(checkout, dir)) : [];
  const configDirs = [managedDir, ...project].map((dir) => path.join(dir, ".claude"));
  if (sources.includes("user")) configDirs.push(configDir);
  const all = configDirs.flatMap((dir) => findDefinitions(workspace, path.join(dir, "agents"), new Set()));
  return all.filter((agent) => all.find(({ name }) => name === agent.name) === agent);
}

/** Lists the agents whose memory folder exists. Most projects have none, and then no definition is read. */
export function listAgentsWithNotes(workspace: Workspace) {
  const exists = (dir: string): boolean => tryOrUndefined(() => statIfExists(dir)) !== undefined;
  if (!MEMORY_SCOPES.some((scope) => exists(memoryFolder(workspace, scope, "")))) return [];
  return listAgents(workspace).flatMap(({ name, memory }) => (memory && exists(memory.dir) ? { name, memory } : []));
}

export function findAgent(workspace: Workspace, name: string): AgentDefinition {
  const agents = listAgents(workspace);
  const agent = agents.find((known) => known.name === name);
  if (agent) return agent;
  const names = agents.map((known) => known.name).join(", ");
  throw new CarryoverError("not-found", `There is no agent "${name}".`, {
    hint: names ? `The agents here are: ${names}.` : `Define it in .claude/agents/, with \`name: ${name}\`.`,
  });
}
