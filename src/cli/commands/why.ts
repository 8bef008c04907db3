import { HOSTS } from "../../hosts/index.ts";
import type { Explanation } from "../../index.ts";
import { lines, paragraphs, type ShortenPaths } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";
import { defineCommand } from "../command.ts";
import { chooseHost, LAUNCH_OPTIONS, toMemoryOptions, warnOfMissingFolders } from "../launch-options.ts";

const VERDICTS: Record<Explanation["reaches"], string> = {
  start: style.green("loads at the start"),
  touch: style.cyan("loads when a matching file is opened"),
  "on-demand": style.cyan("loads only on demand"),
  never: style.red("does not load"),
};

const SOURCES = { host: ", without carryover", carryover: ", added by carryover" };

const GUIDANCE =
  "Memory is guidance, and a model may still ignore it. Only a hook or a permission rule blocks an action.";

function formatDenyRules({ rules, path }: NonNullable<Explanation["deny"]>): string {
  const caveat = rules.some((rule) => rule.startsWith("Bash")) ? " It blocks only commands that start this way." : "";
  return `  To enforce it, add ${rules.map((rule) => `"${rule}"`).join(", ")} to permissions.deny in ${path}.${caveat}`;
}

function formatExplanation(explanation: Explanation, short: ShortenPaths): string {
  const { path, line, text, reaches, loadedBy, reason, fix, contradictedBy: other, deny } = explanation;
  return lines(
    `${style.bold(short(path) + (line ? `:${line}` : ""))} ${VERDICTS[reaches]}${loadedBy ? SOURCES[loadedBy] : ""}`,
    text && style.dim(`  > ${text}`),
    `  ${short(reason)}`,
    fix && `  ${short(fix)}`,
    other && `  ${style.red("It is contradicted")} by ${short(other.path)}:${other.line}: "${other.text}"`,
    deny && short(formatDenyRules(deny)),
  );
}

/** A note repeats its words in its name and description, so only its last matching line is shown. */
const isRepeatedInNote = ({ cause, path }: Explanation, next: Explanation | undefined): boolean =>
  cause === "in-index" && next?.cause === cause && next.path === path;

export default defineCommand({
  summary: "Explain why an agent does or does not load a file or a piece of text",
  usage: "PATH|WORDS…",
  options: LAUNCH_OPTIONS,
  open: toMemoryOptions,
  run({ memory, args, options }) {
    if (options["add-dir"]) warnOfMissingFolders(memory);
    return memory.why(args.join(" "), { touch: options.touch, host: chooseHost(options) });
  },
  render(explanations, { args, options, short }) {
    const show = (one: Explanation): string => formatExplanation(one, short);
    const nothing = `"${args.join(" ")}" is not a file, and no instruction file or note here contains those words.\nTo save them, run \`carryover remember TEXT\`.`;
    const { label } = HOSTS[chooseHost(options) ?? "claude-code"];
    const heading = `In ${label}${options.host ? "" : " (--host asks about another agent)"}:`;
    const exact = explanations
      .filter((one) => !one.closest)
      .filter((one, i, all) => !isRepeatedInNote(one, all[i + 1]));
    const closest = explanations.filter((one) => one.closest);
    const hasExact = exact.some(({ line }) => line);
    const closestHeading = hasExact
      ? "These lines come close too:"
      : "No line has exactly those words. These come closest; if none says it, save it with `carryover remember TEXT`.";
    return paragraphs(
      style.dim(heading),
      paragraphs(...exact.map(show), closest.length > 0 && closestHeading, ...closest.map(show)) || nothing,
      explanations.some(({ cause }) => cause === "loaded") && style.dim(GUIDANCE),
    );
  },
});
