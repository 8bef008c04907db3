// The problems that the overview can name without reading a note or searching the repository, as `doctor` does.
import { HOSTS } from "../../hosts/index.ts";
import type { Overview, SkippedFile } from "../../index.ts";
import { count, formatAge, shellQuote } from "../../system/format.ts";

/** The other causes are a choice of the user's, such as a setting. */
const MISTAKES: SkippedFile["cause"][] = [
  "too-large",
  "unreadable",
  "not-utf8",
  "broken-link",
  "wrong-name",
  "shadowed",
  "import-too-deep",
  "bad-settings",
];

/** An `@word` in prose looks like an import too, so only a missing Markdown file counts. */
const isMistake = ({ cause, path }: SkippedFile): boolean =>
  MISTAKES.includes(cause) || (cause === "import-missing" && path.endsWith(".md"));

export function listProblems({ skipped, untrusted, index, subagents, movedFrom, hooks, problems }: Overview): string[] {
  const indexes = [
    { owner: "The index", index },
    ...subagents.map(({ name, index }) => ({ owner: `The index of the subagent ${name}`, index })),
  ];
  return [
    ...problems,
    ...(untrusted ? ["The repository chose the memory folder. It is not used until you run `carryover trust`."] : []),
    ...indexes.flatMap(({ owner, index }) => (index?.cut ? `${owner} is cut off from line ${index.cut.line}.` : [])),
    ...skipped.filter(isMistake).map(({ path, reason }) => `${path} does not load. ${reason}`),
    ...movedFrom.map((root) => `If this was ${root}, \`carryover relink ${shellQuote(root)}\` moves its notes here.`),
    ...hooks.flatMap(({ host, failures: [last, ...earlier] }) =>
      last
        ? `The hook of ${HOSTS[host].label} had ${count(earlier.length + 1, "failure")} this week. The last, ${formatAge(last.at)}: ${last.message}`
        : [],
    ),
  ];
}
