// Logs one line for each request to a model, in one file a day. It never stores the text of a prompt or an answer.
import fs from "node:fs";
import path from "node:path";
import { parseRecord } from "../hosts/reading/values.ts";
import { listFolder, readText } from "../system/files.ts";
import { DAY, formatDay } from "../system/format.ts";
import { appendJsonLines } from "../system/private-files.ts";
import { checkFormatVersion } from "../workspace/data-folder.ts";
import type { MachinePaths } from "../workspace/machine-paths.ts";

const VERSION = 1;
export const RETENTION_DAYS = 7;
const NO_TOKENS = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
export const TOKEN_KINDS = Object.keys(NO_TOKENS) as (keyof Tokens)[];

type Tokens = typeof NO_TOKENS;

export interface LoggedRequest extends Tokens {
  at: string;
  model: string;
  /** The HTTP status, or `interrupted`, `unreachable`, or `broken` for any other failure without a status. */
  status: number | string;
}

export interface DayTotal extends Tokens {
  day: string;
  model: string;
  requests: number;
  /** How many ended with each status other than 200. */
  failed: Record<string, number>;
}

const logFolder = ({ dataDir }: MachinePaths): string => path.join(dataDir, "requests");
const oldestKeptTime = (): string => new Date(Date.now() - RETENTION_DAYS * DAY).toISOString();
const dayFiles = (dir: string): string[] =>
  listFolder(dir).flatMap(({ name }) => (/^\d{4}-\d\d-\d\d\.jsonl$/.test(name) ? name : []));

export function logRequest(paths: MachinePaths, request: LoggedRequest): void {
  const dir = logFolder(paths);
  appendJsonLines(path.join(dir, `${request.at.slice(0, 10)}.jsonl`), [{ version: VERSION, ...request }]);
  for (const name of dayFiles(dir))
    if (name < oldestKeptTime().slice(0, 10)) fs.rmSync(path.join(dir, name), { force: true });
}

/** Returns the requests that have not expired, oldest first. */
export function readRequests(paths: MachinePaths): LoggedRequest[] {
  const [dir, since] = [logFolder(paths), oldestKeptTime()];
  return dayFiles(dir).flatMap((name) => {
    const file = path.join(dir, name);
    return (readText(file) ?? "").split("\n").flatMap((line) => {
      const { version, ...request } = parseRecord(line) ?? {};
      checkFormatVersion(file, version, VERSION);
      return typeof request.at === "string" && request.at >= since ? (request as unknown as LoggedRequest) : [];
    });
  });
}

export function sumByDayAndModel(requests: LoggedRequest[]): DayTotal[] {
  const totals = new Map<string, DayTotal>();
  for (const request of requests) {
    const [day, { model, status }] = [formatDay(request.at), request];
    const total = totals.get(day + model) ?? { day, model, requests: 0, failed: {}, ...NO_TOKENS };
    totals.set(day + model, total);
    total.requests++;
    if (status !== 200) total.failed[status] = (total.failed[status] ?? 0) + 1;
    for (const kind of TOKEN_KINDS) total[kind] += request[kind];
  }
  return [...totals.values()];
}
