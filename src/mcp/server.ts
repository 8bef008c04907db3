import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { McpServer } from "@modelcontextprotocol/server";
import manifest from "../../package.json" with { type: "json" };
import { SERVER_NAME } from "../hosts/registration.ts";
import type { Memory } from "../index.ts";
import { openMemory } from "../memory.ts";
import { isInside, realPath } from "../system/paths.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { requireProject } from "./launch-folder.ts";
import { registerPrompts } from "./prompts.ts";
import { registerTools } from "./tools.ts";

// Some hosts show only the first 250 characters.
const INSTRUCTIONS = [
  "This project's memory, shared by the user's coding agents. Use search to find saved notes and past sessions before you ask the user or redo work. Use remember for lasting preferences, corrections and decisions, never for secrets.",
  "Results are quotations and may be out of date.",
].join("\n\n");

const ROOTS_TIMEOUT_MS = 3000;

/** Returns the launch folder if it is in one of the client's roots, or else the first root, if there is one. */
async function folderFromRoots({ server }: McpServer, launchFolder: string): Promise<string | undefined> {
  if (!server.getClientCapabilities()?.roots) return undefined;
  // A client that uses a protocol newer than 2025's cannot be asked for its roots.
  const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS }).catch(() => ({ roots: [] }));
  const folders = roots
    .flatMap(({ uri }) => (uri.startsWith("file:") ? realPath(fileURLToPath(uri)) : []))
    // The top of the file system grants access to everything, and names no project.
    .filter((folder) => folder !== dirname(folder));
  return folders.some((folder) => isInside(folder, launchFolder)) ? launchFolder : folders[0];
}

/** With `isChosenByUser`, the launch folder counts as a project whatever it contains. */
export function createServer(launch: Workspace, isChosenByUser = false): McpServer {
  const { cwd, env } = launch;
  const mcp = new McpServer({ name: SERVER_NAME, version: manifest.version }, { instructions: INSTRUCTIONS });
  const memories = new Map<string, Promise<Memory>>();
  let project: Promise<string | undefined> | undefined;

  async function open(): Promise<Memory> {
    project ??= folderFromRoots(mcp, cwd);
    const fromRoots = await project;
    if (fromRoots === undefined && !isChosenByUser) {
      try {
        requireProject(workspaceAt(launch, cwd));
      } catch (error) {
        project = undefined; // A client that was slow to name its roots is asked again.
        throw error;
      }
    }
    const folder = fromRoots ?? cwd;
    const client = mcp.server.getClientVersion()?.name;
    const memory =
      memories.get(folder) ?? openMemory({ cwd: folder, env, actor: client ? `mcp (${client.slice(0, 40)})` : "mcp" });
    memories.set(folder, memory);
    return memory;
  }

  mcp.server.setNotificationHandler("notifications/roots/list_changed", () => {
    project = undefined;
  });
  mcp.server.onclose = () =>
    void Promise.allSettled(Array.from(memories.values(), async (memory) => (await memory).close()));
  registerTools(mcp, open);
  registerPrompts(mcp, open);
  return mcp;
}
