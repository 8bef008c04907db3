import type { Usage } from "../../index.ts";
import { errorMessage } from "../../system/errors.ts";
import { clip, count, formatAge, withCommas } from "../../system/format.ts";
import { lines, paragraphs, table } from "../../terminal/layout.ts";
import { style, warn } from "../../terminal/output.ts";
import { describeCoverage, describeNoteUsage } from "../../transcripts/describe-usage.ts";
import { NEVER_USED, NOTHING_COUNTED } from "../../transcripts/note-uses.ts";
import { defineCommand } from "../command.ts";
import { createProgressReporter } from "../indexing.ts";
import { AGENT_OPTION, GLOBAL_OPTION, scopeOption, suggestCommand } from "../note-commands.ts";

/** Hooks and searches keep the sessions indexed, so this is used up only if many are new. */
const INDEXING_BUDGET_MS = 400;
const WAIT_ADVICE = "--wait counts all that can be read";

/** The notes must be listed even if the sessions cannot be read. */
function countNothing(error: unknown): Usage {
  warn(`The use of notes was not counted. ${errorMessage(error)}`);
  return NOTHING_COUNTED;
}

export default defineCommand({
  summary: "List the notes and when they were last used, or show one",
  usage: "[NAME]",
  options: {
    wait: { help: "Index every new session first, so that each use of a note is counted" },
    ...GLOBAL_OPTION,
    ...AGENT_OPTION,
  },
  async run({ args: [name], options, memory }) {
    const found = await (name === undefined
      ? memory.notes(scopeOption(options))
      : memory.note(name, scopeOption(options)));
    const [first] = [found].flat();
    const pace = options.wait ? { onProgress: createProgressReporter() } : { budgetMs: INDEXING_BUDGET_MS };
    const scope = first?.scope === "global" ? "global" : undefined;
    // A host's own notes are not counted.
    const isCounted = first && first.scope !== "host";
    const { notes, ...counted } = isCounted
      ? await memory.usage({ ...pace, scope, onProblem: warn }).catch(countNothing)
      : NOTHING_COUNTED;
    const withUsage = <T extends { path: string }>(note: T) => ({
      ...note,
      usage: isCounted ? { ...(notes[note.path] ?? NEVER_USED), counted } : undefined,
    });
    return Array.isArray(found) ? found.map(withUsage) : withUsage(found);
  },
  render(result, { options, short }) {
    if (!Array.isArray(result)) {
      const { name, scope, type, modified, path, description, body, usage } = result;
      const heading = `${style.bold(name)}  ${style.dim(`${scope === "global" ? "global note, " : ""}${type ? `type ${type}` : "no type"}, ${formatAge(modified)}`)}\n${style.dim(short(path))}`;
      const use =
        usage &&
        lines(
          usage.counted.sessions > 0 && describeNoteUsage(usage),
          !usage.counted.complete && describeCoverage(usage.counted, WAIT_ADVICE),
        );
      return paragraphs(
        lines(heading, use && style.dim(use)),
        !body.includes(description.replace(/…$/, "")) && description,
        body.trim(),
      );
    }
    if (result.length === 0)
      return lines(
        `No ${options.global ? "global " : ""}notes yet. Save one with \`${suggestCommand('remember "TEXT"', options)}\`.`,
        !options.global && !options.agent && "To list the notes that every project gets, add --global.",
      );
    const counted = result[0]?.usage?.counted;
    // Without any session, a column of zeros would say that the notes are not used.
    const ifCounted = (...cells: string[]): string[] => (counted?.sessions ? cells : []);
    const rows = result.map(
      ({ name, type, modified, description, usage: { recalled, opened, lastUsed } = NEVER_USED }) => [
        clip(name, 200),
        type ?? "-",
        formatAge(modified),
        ...ifCounted(lastUsed ? formatAge(lastUsed) : "-", withCommas(recalled), withCommas(opened)),
        clip(description, 70),
      ],
    );
    const head = ["Name", "Type", "Changed", ...ifCounted("Last used", "Recalled", "Opened"), "Description"];
    const total = count(rows.length, options.global ? "global note" : "note");
    return paragraphs(
      table(rows, { head, right: counted?.sessions ? [4, 5] : [] }),
      style.dim(lines(total, counted && describeCoverage(counted, WAIT_ADVICE))),
    );
  },
});
