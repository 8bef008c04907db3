// The memory folders that Notes can show. A folder's id is "" for the project's, "global", or "agent:NAME".
import { useQuery } from "./library.ts";
import { type Route, route } from "./route.ts";

const AGENT = "agent:";

export function shownFolder(): string {
  const { agent, scope } = route.get();
  return agent ? AGENT + agent : scope === "global" ? scope : "";
}

export const folderRoute = (folder: string): Pick<Route, "agent" | "scope"> =>
  folder.startsWith(AGENT) ? { agent: folder.slice(AGENT.length) } : { scope: folder };

export const describeFolder = (folder: string): string =>
  folder.startsWith(AGENT) ? `${folder.slice(AGENT.length)} (subagent)` : folder ? "Global" : "This project";

/** Maps each folder's id to its label. The subagents are added once they are known. */
export function useFolders(): Record<string, string> {
  const subagents = (useQuery("subagents").value ?? []).map((name) => AGENT + name);
  return Object.fromEntries(["", "global", ...subagents].map((folder) => [folder, describeFolder(folder)]));
}
