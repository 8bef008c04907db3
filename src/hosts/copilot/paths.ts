import path from "node:path";
import { folderFromEnv, type HostPaths } from "../host.ts";

export const EVENTS_FILE = "events.jsonl";

export const configDir = (machine: HostPaths): string => folderFromEnv(machine, "COPILOT_HOME", ".copilot");
export const transcriptsDir = (machine: HostPaths): string => path.join(configDir(machine), "session-state");
