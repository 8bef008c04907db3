import type { Change, ItemDiff } from "../../index.ts";
import { count, formatAge, formatMinute } from "../../system/format.ts";
import type { ShortenPaths } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";

const MAX_LINES = 40;

export function formatDiff({ kind, path, hunks }: ItemDiff, short: ShortenPaths): string {
  const rows = hunks.flatMap(({ line, removed, added }) => [
    ...(kind === "changed" ? [style.dim(`@@ line ${line}`)] : []),
    ...removed.map((text) => style.red(`- ${text.trimEnd()}`)),
    ...added.map((text) => style.green(`+ ${text.trimEnd()}`)),
  ]);
  const more = rows.length - MAX_LINES;
  const rest = more > 0 ? [style.dim(`… and ${count(more, "more line")}; --json has them all`)] : [];
  return [`  ${kind} ${short(path)}`, ...rows.slice(0, MAX_LINES), ...rest].join("\n    ");
}

export function formatChange(
  { id, at, actor, host, project, action, undoes, files }: Change,
  short: ShortenPaths,
): string {
  const who =
    actor === "outside" ? "outside carryover (an agent or an editor)" : `by ${actor}${host ? `, ${host}` : ""}`;
  const when = `${formatMinute(at)}, ${formatAge(at)}`;
  const heading = `${style.bold(id)}  ${action}${undoes ? ` of ${undoes}` : ""} ${who}${project ? ` in ${project}` : ""}  ${style.dim(when)}`;
  return [heading, ...files.map((diff) => formatDiff(diff, short))].join("\n");
}
