import type { HostChange } from "../../index.ts";
import { paragraphs, type Short } from "../../terminal/layout.ts";
import { command } from "../command.ts";
import { BULK_OPTIONS, confirmed } from "../confirm.ts";
import { describeChanges, reportFailures } from "../host-changes.ts";

function formatRemoval(changes: HostChange[], planned: boolean, short: Short): string {
  if (changes.length === 0) return "carryover is not installed for any agent.";
  return paragraphs(
    describeChanges(changes, planned, "has nothing of carryover's", short),
    changes.some(({ files }) => files.length > 0) &&
      "Your notes, their history and archived sessions stay. `carryover purge` removes a project's.",
  );
}

export default command({
  summary: "Take carryover out of your agents' settings",
  usage: "[HOST…]",
  details: "With no host named, it takes it out of all, and asks.",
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
