// Formats sync results for `sync`, the overview and `forget`.
import type { RelatedBranch, RemoteCopies, Synced, SyncStatus } from "../../index.ts";
import { clip, count, formatAge, shellQuote } from "../../system/format.ts";
import { lines, list, type ShortenPaths, truncateList } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";
import { type FolderOptions, suggestCommand, undoHint } from "../note-commands.ts";

const MAX_NAME = 200;
const SAMPLE_NOTES = 5;
const AUTO_IS_ON = "The hooks set up by `carryover install` now sync when a session starts and ends.";
const CONFLICT_ADVICE = "Both texts are kept. Edit or forget the one that is wrong:";
const RELATED_ADVICE =
  "The remote has notes of a project with the same first commit. They are kept separate. If it is this project, join them with:";

function formatList(heading: string, rows: string[]): string {
  // A name from a remote may contain a line break.
  const items = rows.map((row) => row.replaceAll("\n", " "));
  return truncateList(items, (shown) => list(heading, shown));
}

const withReason = ({ name, reason }: Synced["held"][number]): string => `${clip(name, MAX_NAME)}: ${reason}`;

const formatHeld = (held: Synced["held"]): string => formatList(style.yellow("Not sent:"), held.map(withReason));

function formatConflicts(conflicts: Synced["conflicts"]): string {
  const rows = conflicts.map(({ name, copy }) =>
    name === copy ? `${name} has both versions` : `${name}: this machine's text is in ${copy}`,
  );
  return formatList(style.yellow(`${count(conflicts.length, "conflict")}. ${CONFLICT_ADVICE}`), rows);
}

function formatExposed({ exposed, branch }: Pick<Synced, "exposed" | "branch">): string {
  if (exposed.length === 0) return "";
  const heading = style.yellow("Already synced with a secret, which is now in the remote's history:");
  const advice = `Revoke the secret, remove it from the note, and sync every machine. Then delete the branch ${branch} on the remote; the next sync creates it again.`;
  return lines(formatList(heading, exposed.map(withReason)), advice);
}

export function formatRelatedBranches(related: RelatedBranch[]): string {
  const rows = related.map(({ name, notes }) => {
    const sample = clip(notes.slice(0, SAMPLE_NOTES).join(", "), MAX_NAME);
    return `${name}: ${count(notes.length, "note")}${sample && ` (${sample})`}`;
  });
  const heading = "The remote has notes of a project with the same first commit, perhaps from the same template:";
  return formatList(heading, rows);
}

const explainRestore = (isGlobal: boolean): string =>
  lines(
    `Files were missing from the ${isGlobal ? "config" : "memory"} folder. That looks like an accident, so they are restored from the remote.`,
    `To delete a note on every machine, even the last one, run \`carryover forget NAME${isGlobal ? " --global" : ""}\`.`,
    isGlobal && "To be rid of your only instruction file, empty it.",
  );

export function formatSyncReport(
  synced: Synced,
  options: FolderOptions & { "dry-run"?: boolean; auto?: boolean },
  short: ShortenPaths,
) {
  const dryRun = options["dry-run"];
  const { remote, branch, received, sent, conflicts } = synced;
  const withKind = ({ kind, name }: Synced["sent"][number]): string => `${kind} ${name}`;
  const joinCommand = (name: string) =>
    suggestCommand(`sync ${dryRun ? `${shellQuote(remote)} ` : ""}--name ${shellQuote(name)}`, {
      directory: options.directory,
    });
  const isUpToDate = received.length + sent.length === 0;
  const isGlobal = synced.scope === "global";
  return lines(
    `${isUpToDate ? "Up to date" : dryRun ? "Would sync" : "Synced"} with ${short(remote)}, branch ${branch}.`,
    synced.restored && explainRestore(isGlobal),
    synced.rewritten && "The remote no longer has what was last synced, so both sides' notes are kept.",
    synced.mended &&
      `${dryRun ? "Would repair" : "Repaired"} MEMORY.md, so that it links every note and fits the size limit.`,
    formatList(dryRun ? "Would receive:" : "Received:", received.map(withKind)),
    formatList(dryRun ? "Would send:" : "Sent:", sent.map(withKind)),
    formatConflicts(conflicts),
    formatHeld(synced.held),
    formatExposed(synced),
    formatList(style.yellow(RELATED_ADVICE), (synced.related ?? []).map(joinCommand)),
    formatList(style.yellow("Not accepted from the remote:"), synced.refused.map(withReason)),
    ...synced.changes.toReversed().map((change) => undoHint(change, { ...options, global: isGlobal })),
    options.auto && !dryRun && AUTO_IS_ON,
  );
}

export function formatSyncStatus(status: SyncStatus, short: ShortenPaths): string {
  const { remote, branch, auto, lastSuccess, unsent, failure } = status;
  return lines(
    `Syncs with ${short(remote)}, branch ${branch}${auto ? ", when a session starts or ends in an agent that has the hooks" : ""}.`,
    `${lastSuccess ? `Last synced ${formatAge(lastSuccess)}` : "Never synced"}; ${unsent > 0 ? count(unsent, "change") : "nothing"} unsent.`,
    failure !== null && style.yellow(`The last sync failed ${formatAge(failure.at)}. ${short(failure.message)}`),
    formatConflicts(status.conflicts ?? []),
    formatHeld(status.held),
    formatExposed(status),
  );
}

export function formatRemoteCopies({ remote, branch, notes }: RemoteCopies, short: ShortenPaths): string {
  const where = `Copies remain on ${short(remote)}, in the history of the branch ${branch}`;
  return lines(formatList(`${where}:`, notes) || `${where}.`, "To remove them, delete that branch on the remote.");
}
