import type { HostChange } from "../../index.ts";
import { paragraphs, type Short } from "../../terminal/layout.ts";
import { command } from "../command.ts";
import { BULK_OPTIONS, confirmed } from "../confirm.ts";
import { describeChanges, reportFailures } from "../host-changes.ts";

function formatRemoval(changes: HostChange[], planned: boolean, short: Short): string {
  if (changes.length === 0) return "carryover is not installed for any agent.";
  return paragraphs(
    describeChanges(changes, planned, "has no carryover settings to remove", short),
    changes.some(({ files }) => files.length > 0) &&
      "Your notes, their history and archived sessions are kept. To delete a project's, run `carryover purge`.",
  );
}

export default command({
  summary: "Remove carryover from your agents' settings",
  usage: "[HOST…]",
  details: "If you name no host, it removes carryover from all of them, and asks first.",
  options: BULK_OPTIONS,
  async run({ memory, args: hosts, options, short }) {
    const plan = await memory.uninstall({ hosts, dryRun: true });
    const yes = options.yes || hosts.length > 0 || plan.length === 0;
    if (!(await confirmed({ ...options, yes }, formatRemoval(plan, true, short), "Uninstall?"))) return plan;
    return memory.uninstall({ hosts });
  },
  render: (changes, { options, short }) => formatRemoval(changes, Boolean(options["dry-run"]), short),
  exitCode: (changes) => reportFailures(changes, "remove"),
});
