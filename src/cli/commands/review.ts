import type { Decision, Reviewed, ReviewItem } from "../../index.ts";
import { REVIEW_KINDS } from "../../review/item.ts";
import { count } from "../../system/format.ts";
import { lines, paragraphs, type ShortenPaths, truncateList } from "../../terminal/layout.ts";
import { isTerminal, printError, style } from "../../terminal/output.ts";
import { defineCommand, usageError } from "../command.ts";
import { CONFIRM_OPTIONS, confirmPlan } from "../confirm.ts";
import { AGENT_OPTION, GLOBAL_OPTION, scopeOption, suggestCommand, undoHint } from "../note-commands.ts";
import { askForDecisions, formatReviewItem } from "../review-queue.ts";

const KINDS = REVIEW_KINDS.join(", ");

/** Turns --approve and --reject into decisions. An id overrides its kind, and a rejection overrides an approval. */
function parseDecisions(
  queue: ReviewItem[],
  { approve = [], reject = [] }: { approve?: string[]; reject?: string[] },
  short: ShortenPaths,
) {
  const [yes = [], no = []] = [approve, reject].map((names) => names.flatMap((name) => name.split(",")));
  const known = new Set([...REVIEW_KINDS, ...queue.map(({ id }) => id)]);
  const unknown = [...yes, ...no].find((name) => !known.has(name));
  if (unknown !== undefined)
    throw usageError(`"${unknown}" is neither a kind nor the id of an item to review.`, `The kinds are ${KINDS}.`);
  if (yes.includes("claim"))
    throw usageError("Notes are claimed one at a time, since some may be another project's.", "Give each item's id.");
  const actionFor = (name: string) => (no.includes(name) ? "reject" : yes.includes(name) ? "approve" : undefined);
  return queue.flatMap(({ id, kind, title, shared }): Decision | [] => {
    const action = actionFor(id) ?? actionFor(kind);
    if (shared && action === "approve" && !actionFor(id)) {
      printError(`Left out, because other agents read this text: ${short(title)} To approve it, give --approve ${id}.`);
      return [];
    }
    return action ? { id, action } : [];
  });
}

export default defineCommand({
  summary: "Approve, edit or reject repairs, verdicts and proposals",
  details: `In a terminal it asks about each item, and otherwise lists them. The kinds are ${KINDS}.`,
  options: {
    approve: { value: "KIND|ID", multiple: true, help: "Approve every item of a kind, or one item" },
    reject: { value: "KIND|ID", multiple: true, help: "Reject a kind or an item, and do not ask again" },
    all: { help: "Also include items that you have already decided" },
    ...CONFIRM_OPTIONS,
    ...GLOBAL_OPTION,
    ...AGENT_OPTION,
  },
  async run({ memory, options, short }): Promise<ReviewItem[] | Reviewed> {
    const queue = await memory.review({ all: options.all, ...scopeOption(options) });
    if (!options.approve && !options.reject) {
      const asks =
        queue.length > 0 && !options.json && !options["dry-run"] && isTerminal("stdin") && isTerminal("stdout");
      return asks ? memory.decide(await askForDecisions(queue, short)) : queue;
    }
    const decisions = parseDecisions(queue, options, short);
    const actions = new Map(decisions.map(({ id, action }) => [id, action]));
    const items = queue.filter(({ id }) => actions.has(id));
    if (items.length === 0) return options["dry-run"] ? [] : memory.decide([]);
    const plan = items.map((item) => `Will ${actions.get(item.id)}: ${formatReviewItem(item, short)}`).join("\n\n");
    return (await confirmPlan(options, plan, "Go ahead?")) ? memory.decide(decisions) : items;
  },
  render(result, { short, options }) {
    if (!Array.isArray(result)) {
      const { approved, rejected, files, change } = result;
      const changed = files.length > 0 ? ` ${count(files.length, "file")} changed:` : "";
      const saved = approved.reduce((sum, { tokensSaved = 0 }) => sum + tokensSaved, 0);
      const nothing = approved.length === 0 ? " Nothing was changed." : "";
      return lines(
        `Approved ${approved.length} and rejected ${rejected.length}.${changed || nothing}`,
        truncateList(files, (shown) => lines(...shown.map((file) => `  ${short(file)}`))),
        saved > 0 && `That saves about ${count(saved, "token")} at the start of each session.`,
        approved.some(({ shared }) => shared) &&
          "Other agents read the text that moved. Without carryover, most of them no longer get it.",
        undoHint(change, options),
        rejected.some(({ kind }) => kind !== "erase") &&
          style.dim(`\`${suggestCommand("review --all", options)}\` shows what you rejected.`),
      );
    }
    if (result.length === 0) return "There is nothing to review.";
    const next = options["dry-run"]
      ? "Nothing was changed."
      : "Run this in a terminal, or give --approve or --reject with a kind or an id.";
    return paragraphs(
      result.map((item) => `${formatReviewItem(item, short)}\n  ${style.dim(item.id)}`).join("\n\n"),
      `${count(result.length, "item")}. ${next}`,
    );
  },
});
