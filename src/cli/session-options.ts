// Options shared by the commands that read past sessions.
import { HOST_NAMES } from "../hosts/names.ts";
import type { SessionOptions } from "../index.ts";
import { warn } from "../terminal/output.ts";
import { wholeNumber } from "./arguments.ts";
import type { Values } from "./command.ts";
import { indexingProgress } from "./indexing.ts";

export const SESSION_OPTIONS = {
  "all-projects": { help: "Include every project on this machine" },
  since: { value: "TIME", help: 'Only from this time on, such as 7d, 2026-03-01, "last month"' },
  host: { value: "HOST", choices: HOST_NAMES, help: "Only this host's sessions" },
  limit: { short: "n", value: "N", help: "Show at most this many" },
} as const;

export const sessionOptions = (options: Values<typeof SESSION_OPTIONS>): SessionOptions => ({
  allProjects: options["all-projects"],
  since: options.since,
  host: options.host,
  limit: wholeNumber("limit", options.limit),
  onProgress: indexingProgress(),
  onProblem: warn,
});
