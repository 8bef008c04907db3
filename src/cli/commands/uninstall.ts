import type { HostChange } from "../../index.ts";
import { paragraphs, type ShortenPaths } from "../../terminal/layout.ts";
import { defineCommand } from "../command.ts";
import { CONFIRM_OPTIONS, confirmPlan } from "../confirm.ts";
import { formatHostChanges, reportFailures } from "../format/host-changes.ts";

function formatRemoval(changes: HostChange[], planned: boolean, short: ShortenPaths): string {
  if (changes.length === 0) return "carryover is not installed for any agent.";
  return paragraphs(
    formatHostChanges(changes, planned, "has no carryover settings to remove", short),
    changes.some(({ files }) => files.length > 0) &&
      "Your notes, their history and archived sessions are kept. To delete a project's, run `carryover purge`.",
  );
}

export default defineCommand({
  summary: "Remove carryover from your agents' settings",
  usage: "[HOST…]",
  details: "If you name no host, it removes carryover from all of them, and asks first.",
  options: CONFIRM_OPTIONS,
  async run({ memory, args: hosts, options, short }) {
    const plan = await memory.uninstall({ hosts, dryRun: true });
    const yes = options.yes || hosts.length > 0 || plan.length === 0;
    if (!(await confirmPlan({ ...options, yes }, formatRemoval(plan, true, short), "Uninstall?"))) return plan;
    return memory.uninstall({ hosts });
  },
  render: (changes, { options, short }) => formatRemoval(changes, Boolean(options["dry-run"]), short),
  exitCode: (changes) => reportFailures(changes, "remove"),
});
