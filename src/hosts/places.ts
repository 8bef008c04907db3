import path from "node:path";
import type { Workspace } from "../workspace/workspace.ts";

/** The parts of a workspace that decide where a host keeps its files. */
export type HostPlaces = Pick<Workspace, "cwd" | "env" | "home" | "configDir">;

/** Returns the folder that an environment variable names, or else `fallback` in the home folder. */
export function folderFrom({ cwd, env, home }: HostPlaces, variable: string, fallback: string): string {
  const chosen = env[variable];
  return chosen ? path.resolve(cwd, chosen) : path.join(home, fallback);
}
