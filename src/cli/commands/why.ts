import type { Explanation } from "../../index.ts";
import { lines, paragraphs } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";
import { command } from "../command.ts";
import { LAUNCH_OPTIONS, launchFlags, warnOfMissingFolders } from "../launch-options.ts";

const VERDICTS: Record<Explanation["reaches"], string> = {
  start: style.green("reaches the agent at the start"),
  touch: style.cyan("reaches the agent on a touch"),
  "on-demand": style.cyan("reaches the agent only on demand"),
  never: style.red("does not reach the agent"),
};

export default command({
  summary: "Explain why a file, or a line with some words, does or does not reach the agent",
  usage: "PATH|WORDS…",
  options: LAUNCH_OPTIONS,
  open: launchFlags,
  run({ memory, args, options }) {
    if (options["add-dir"]) warnOfMissingFolders(memory);
    return memory.why(args.join(" "), options);
  },
  render(explanations, { args, short }) {
    const show = ({ path, line, text, reaches, reason, fix }: Explanation): string =>
      lines(
        `${style.bold(short(path) + (line ? `:${line}` : ""))} ${VERDICTS[reaches]}`,
        text && style.dim(`  > ${text}`),
        `  ${short(reason)}`,
        fix && `  ${short(fix)}`,
      );
    const nothing = `"${args.join(" ")}" is no file, and no instruction file or note here holds those words.\n\`carryover remember TEXT\` saves them.`;
    return paragraphs(...explanations.map(show)) || nothing;
  },
});
