// Hooks must not disturb the user, so they report their runs and failures only in this log.
import fs from "node:fs";
import path from "node:path";
import { listFolder, readText, statIfExists } from "../system/files.ts";
import { DAY } from "../system/format.ts";
import { makeDataFolder } from "../workspace/data-folder.ts";
import type { MachinePaths } from "../workspace/machine-paths.ts";
import type { HostName } from "./names.ts";
import { parseRecord } from "./reading/values.ts";

type Data = Pick<MachinePaths, "dataDir">;

export interface HookFailure {
  at: string;
  event: string;
  message: string;
}

export interface HookLog {
  host: HostName;
  path: string;
  lastRun: string;
  /** The failures of the last week, newest first. */
  failures: HookFailure[];
}

const FOLDER = "hooks";
const MAX_FAILURES = 20;
const WEEK = 7 * DAY;

const hookLogPath = ({ dataDir }: Data, host: HostName): string => path.join(dataDir, FOLDER, `${host}.log`);

/** A line that cannot be parsed is skipped, since two hooks may have written at once. */
const readFailures = (file: string): HookFailure[] =>
  (readText(file) ?? "")
    .split("\n")
    .map((line) => parseRecord(line) as unknown as HookFailure)
    .filter((failure) => Date.now() - Date.parse(String(failure?.at)) < WEEK);

/** The log's modification time records the last run. The caller must mask the message. */
export function logHookRun(data: Data, host: HostName, failure?: Omit<HookFailure, "at">): void {
  const [file, now] = [hookLogPath(data, host), new Date()];
  if (!failure && statIfExists(file)) {
    fs.utimesSync(file, now, now);
    return;
  }
  makeDataFolder(data, FOLDER);
  const failures = [...readFailures(file), ...(failure ? [{ at: now.toISOString(), ...failure }] : [])];
  const lines = failures.slice(-MAX_FAILURES).map((one) => `${JSON.stringify(one)}\n`);
  fs.writeFileSync(file, lines.join(""));
}

/** Returns one log for each host whose hook has run. */
export function readHookLog(data: Data): HookLog[] {
  return listFolder(path.join(data.dataDir, FOLDER)).flatMap(({ name }) => {
    const host = name.replace(/\.log$/, "") as HostName;
    const file = hookLogPath(data, host);
    const lastRun = statIfExists(file)?.mtime.toISOString();
    return lastRun ? { host, path: file, lastRun, failures: readFailures(file).reverse() } : [];
  });
}
