import type { RemoteCopies } from "../../index.ts";
import type { Mention } from "../../notes/erase.ts";
import { count } from "../../system/format.ts";
import { lines, list } from "../../terminal/layout.ts";
import { refuseIfAgent } from "../../workspace/started-by-agent.ts";
import { defineCommand, usageError } from "../command.ts";
import { CONFIRM_OPTIONS, confirmPlan } from "../confirm.ts";
import { formatRemoteCopies } from "../format/sync.ts";
import { AGENT_OPTION, GLOBAL_OPTION, scopeOption, undoHint } from "../note-commands.ts";

interface Result {
  notes: { name: string }[];
  change?: string;
  copies?: RemoteCopies[];
  mentions?: Mention[];
  dryRun?: true;
}

function formatNotes(verb: string, notes: Result["notes"], isGlobal?: boolean): string {
  const kind = isGlobal ? "global " : "";
  const heading = `${verb} ${count(notes.length, `${kind}memory`, `${kind}memories`)}`;
  const names = notes.map(({ name }) => name);
  return list(`${heading}:`, names) || `${heading}.`;
}

export default defineCommand({
  summary: "Remove notes and their index entries",
  usage: "[NAME…]",
  options: {
    all: { help: "Remove every note" },
    forever: { help: "Leave no copy in the history or the cache; this cannot be undone" },
    ...CONFIRM_OPTIONS,
    ...GLOBAL_OPTION,
    ...AGENT_OPTION,
  },
  async run({ args, options, memory }): Promise<Result> {
    const { all, forever } = options;
    const scope = scopeOption(options);
    if (args.length > 0 === Boolean(all))
      throw usageError("Name the notes to forget, or give --all.", "See `carryover notes`.");
    if (forever) refuseIfAgent(process.env, "forget --forever");
    if (all) await memory.requireUnmixed("forget --all", scope);
    if (!all && !forever && !options["dry-run"]) return memory.forget(args, scope);
    const found = all ? await memory.notes(scope) : await memory.notesToForget(args, { forever, ...scope });
    const notes = found.map(({ name }) => ({ name }));
    if (notes.length > 0 || forever) {
      const question = forever ? "Erase them permanently?" : "Forget them?";
      const plan = formatNotes(`This will ${forever ? "erase" : "forget"}`, notes, options.global);
      if (!(await confirmPlan(options, plan, question))) return { notes, dryRun: true };
    }
    const names = notes.map(({ name }) => `${name}.md`);
    return forever ? memory.erase(names, { past: all, ...scope }) : memory.forget(names, scope);
  },
  render({ notes, change, copies = [], mentions = [], dryRun }, { options, short }) {
    const { forever } = options;
    const verb = dryRun ? `Would ${forever ? "erase" : "forget"}` : forever ? "Erased" : "Forgot";
    return lines(
      formatNotes(verb, notes, options.global),
      mentions.length > 0 && "These lines mentioned an erased note. The rest of each line was kept, so check them:",
      ...mentions.map(({ path, line }) => `  ${short(path)}:${line}`),
      forever &&
        !dryRun &&
        `No ${mentions.length > 0 ? "other " : ""}copy is left in the history or the cache. Past sessions that quoted a note still contain its text.`,
      ...copies.map((left) => formatRemoteCopies(left, short)),
      undoHint(change, options),
    );
  },
});
