import { HOSTS } from "../../hosts/index.ts";
import type { HostChange } from "../../index.ts";
import { lines, paragraphs, type ShortenPaths, section } from "../../terminal/layout.ts";
import { printError, style } from "../../terminal/output.ts";

const PAST_TENSE = { create: "created", edit: "edited", delete: "deleted" };

/** Lists the changed files of each host that did not fail. `unchanged` is shown for a host with no changes. */
export function formatHostChanges(changes: HostChange[], planned: boolean, unchanged: string, short: ShortenPaths) {
  const describe = ({ host, files }: HostChange): string => {
    const verb = (change: keyof typeof PAST_TENSE): string => (planned ? change : PAST_TENSE[change]);
    const rows = files.map(({ change, path, entries }) => [verb(change), short(path), style.dim(entries)]);
    return section(HOSTS[host].label, rows.length > 0 ? rows : [[unchanged]]);
  };
  return lines(...changes.filter(({ failure }) => !failure).map(describe));
}

/** Prints an error for each host that could not be changed, and returns the exit code. */
export function reportFailures(changes: HostChange[], action: "add" | "remove"): number {
  for (const { host, failure } of changes) {
    if (!failure) continue;
    const entries = failure.byHand.map(({ path, text }) => `${style.bold(path)}\n${text}`);
    const advice = `Nothing was changed for ${HOSTS[host].label}. Fix that and try again, or ${action} these by hand:`;
    printError(paragraphs(lines(`${style.red("carryover:")} ${failure.message}`, advice), ...entries));
  }
  return changes.some(({ failure }) => failure) ? 2 : 0;
}
