import { McpServer } from "@modelcontextprotocol/server";
import manifest from "../../package.json" with { type: "json" };
import { GLOBAL_GUIDANCE } from "../context/saving-guidance.ts";
import codex from "../hosts/codex/index.ts";
import { cancelsRemember } from "../hosts/codex/servers.ts";
import { SERVER_NAME } from "../hosts/registration.ts";
import type { Memory } from "../index.ts";
import { openMemory } from "../memory.ts";
import { indexNotesWithCli } from "../system/run-cli.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { withIndexingElsewhere } from "./index-elsewhere.ts";
import { requireProject } from "./launch-folder.ts";
import type { ProjectFolder } from "./project-folder.ts";
import { registerPrompts } from "./prompts.ts";
import { registerTools } from "./tools.ts";

// Some hosts show only the first 250 characters.
const INSTRUCTIONS = [
  "This project's memory, shared by the user's coding agents. Use search to find saved notes and past sessions before you ask the user or redo work. Use remember for lasting preferences, corrections and decisions, never for secrets.",
  GLOBAL_GUIDANCE,
  "Results are quotations and may be out of date.",
].join("\n\n");

export interface ServerState {
  launch: Workspace;
  isChosenByUser: boolean;
  project: ProjectFolder;
  /** The client's name, once it has given it. */
  client?: string;
  runningSession(): string | undefined;
}

export function createServer(state: ServerState): McpServer {
  const { launch, isChosenByUser, project, runningSession } = state;
  const { env } = launch;
  const mcp = new McpServer({ name: SERVER_NAME, version: manifest.version }, { instructions: INSTRUCTIONS });
  const memories = new Map<string, Promise<Memory>>();

  async function open(): Promise<Memory> {
    await project.askForRoots(mcp);
    const folder = project.locate();
    if (project.fromRoots === undefined && !isChosenByUser) requireProject(workspaceAt(launch, folder));
    const { client } = state;
    const actor = client ? `mcp (${client.slice(0, 40)})` : "mcp";
    const memory =
      memories.get(folder) ??
      openMemory({ cwd: folder, env, actor, indexNotesElsewhere: () => indexNotesWithCli(folder, env) }).then(
        (opened) => withIndexingElsewhere(opened, folder, env),
      );
    memories.set(folder, memory);
    return memory;
  }

  mcp.server.setNotificationHandler("notifications/roots/list_changed", () => project.forgetRoots());
  mcp.server.onclose = () =>
    void Promise.allSettled(Array.from(memories.values(), async (memory) => (await memory).close()));
  registerTools(mcp, open, runningSession, () => cancelsRemember(state.client, codex.configDir(launch)));
  registerPrompts(mcp, open);
  return mcp;
}
