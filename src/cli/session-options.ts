// Options shared by the commands that read past sessions.
import { HOST_NAMES } from "../hosts/names.ts";
import type { SessionOptions } from "../index.ts";
import { warn } from "../terminal/output.ts";
import { parseWholeNumber } from "./arguments.ts";
import type { OptionValues } from "./command.ts";
import { createProgressReporter } from "./indexing.ts";

export const SESSION_OPTIONS = {
  "all-projects": { help: "Include every project on this machine" },
  since: { value: "TIME", help: 'Only from this time on, such as 7d, 2026-03-01, "last month"' },
  host: { value: "HOST", choices: HOST_NAMES, help: "Only this host's sessions" },
  limit: { short: "n", value: "N", help: "Show at most this many" },
} as const;

export const toSessionOptions = (options: OptionValues<typeof SESSION_OPTIONS>): SessionOptions => ({
  allProjects: options["all-projects"],
  since: options.since,
  host: options.host,
  limit: parseWholeNumber("limit", options.limit),
  onProgress: createProgressReporter(),
  onProblem: warn,
});
