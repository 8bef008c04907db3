import type { RemoteCopies } from "../../index.ts";
import type { Mention } from "../../notes/forget.ts";
import { CarryoverError } from "../../system/errors.ts";
import { count } from "../../system/words.ts";
import { lines } from "../../terminal/layout.ts";
import { requirePerson } from "../../workspace/agent-mark.ts";
import { command } from "../command.ts";
import { BULK_OPTIONS, confirmed } from "../confirm.ts";
import { AGENT_OPTION, openAgent, undoHint } from "../notes.ts";
import { remoteCopiesInWords } from "../sync-words.ts";

interface Result {
  notes: { name: string }[];
  change?: string;
  copies?: RemoteCopies[];
  mentions?: Mention[];
  dryRun?: true;
}

const listed = (verb: string, notes: Result["notes"]): string =>
  [
    `${verb} ${count(notes.length, "memory", "memories")}${notes.length > 0 ? ":" : "."}`,
    ...notes.map(({ name }) => `  ${name}`),
  ].join("\n");

export default command({
  summary: "Remove notes and their index lines",
  usage: "[NAME…]",
  options: {
    all: { help: "Every note" },
    forever: { help: "Leave no copy in the history or the cache; this cannot be undone" },
    ...BULK_OPTIONS,
    ...AGENT_OPTION,
  },
  open: openAgent,
  async run({ args, options, memory }): Promise<Result> {
    const { all, forever } = options;
    if (args.length > 0 === Boolean(all)) {
      throw new CarryoverError("bad-input", "Name the notes to forget, or give --all.", {
        hint: "See `carryover notes`.",
      });
    }
    if (forever) requirePerson(process.env, "forget --forever");
    if (all) await memory.requireUnmixed("forget --all");
    // A note that is erased may be one that only the history still has.
    const find = async (name: string) =>
      forever ? memory.history({ name, limit: 1 }).then(() => ({ name })) : memory.note(name);
    const asks = all || forever || options["dry-run"];
    const found = all
      ? await memory.notes()
      : asks
        ? await Promise.all(args.map(find))
        : args.map((name) => ({ name }));
    const notes = found.map(({ name }) => ({ name }));
    if (asks && (notes.length > 0 || forever)) {
      const question = forever ? "Erase them for good?" : "Forget them?";
      if (!(await confirmed(options, listed(`This will ${forever ? "erase" : "forget"}`, notes), question)))
        return { notes, dryRun: true };
    }
    const names = notes.map(({ name }) => (all ? `${name}.md` : name));
    return forever ? memory.erase(names, { past: all }) : memory.forget(names);
  },
  render({ notes, change, copies = [], mentions = [], dryRun }, { options, short }) {
    const { forever } = options;
    const verb = dryRun ? `Would ${forever ? "erase" : "forget"}` : forever ? "Erased" : "Forgot";
    return lines(
      listed(verb, notes),
      mentions.length > 0 && "These lines mentioned one among other things. Their other words remain, so check them:",
      ...mentions.map(({ path, line }) => `  ${short(path)}:${line}`),
      forever &&
        !dryRun &&
        `No ${mentions.length > 0 ? "other " : ""}copy is left in the history or the cache. A session that quoted one still has its words.`,
      ...copies.map((left) => remoteCopiesInWords(left, short)),
      undoHint(change, options),
    );
  },
});
