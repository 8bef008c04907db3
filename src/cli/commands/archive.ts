import type { ArchiveChange } from "../../index.ts";
import { CarryoverError } from "../../system/errors.ts";
import { count } from "../../system/words.ts";
import { lines } from "../../terminal/layout.ts";
import { requirePerson } from "../../workspace/agent-mark.ts";
import { wholeNumber } from "../arguments.ts";
import { command } from "../command.ts";
import { BULK_OPTIONS, confirmed } from "../confirm.ts";
import { indexingProgress, size, warn } from "../recall-options.ts";

const losing = (ids: string[], verb: string): string =>
  lines(`${verb} ${count(ids.length, "session")} with turns that only the archive had:`, ...ids.map((id) => `  ${id}`));

function changeOf(word: string | undefined, keep: string | undefined): ArchiveChange {
  const keepDays = keep === "forever" ? null : wholeNumber("keep", keep);
  if (word === undefined || word === "clear")
    return { keepDays, clear: word === "clear", on: word ? false : undefined };
  if (word === "on" || word === "off") return { keepDays, on: word === "on" };
  throw new CarryoverError("bad-input", `"${word}" is not one of on, off and clear.`);
}

export default command({
  summary: "Keep past sessions after their host deletes them",
  usage: "[on|off|clear]",
  details: "`off` adds nothing more and keeps what is there. `clear` switches it off and deletes what is there.",
  options: {
    keep: { value: "DAYS", help: "Keep a session this long after its last activity, or forever" },
    ...BULK_OPTIONS,
  },
  async run({ args: [word], options, memory }) {
    if (word === undefined && options.keep === undefined) return { ...(await memory.archive()), lost: [] };
    const change = changeOf(word, options.keep);
    const lost = await memory.setArchive(change, { dryRun: true });
    if (lost.length > 0 && !options["dry-run"])
      requirePerson(memory.workspace().env, change.clear ? "archive clear" : `archive --keep ${options.keep}`);
    const asked = { ...options, yes: options.yes || lost.length === 0 };
    if (await confirmed(asked, losing(lost, "This deletes"), "Delete them for good?")) {
      await memory.setArchive(change);
      const { on } = await memory.archive();
      if (on) (await memory.catchUp({ onProgress: indexingProgress() })).problems.forEach(warn);
    }
    return { ...(await memory.archive()), lost };
  },
  render({ on, sessions, bytes, dir, limit, lost }, { options, short }) {
    return lines(
      lost.length > 0 && losing(lost, options["dry-run"] ? "This would delete" : "Deleted"),
      options["dry-run"] && "Nothing was changed.",
      on
        ? "The archive is on."
        : "The archive is off. To keep sessions after their host deletes them, run `carryover archive on`.",
      (on || sessions > 0) && `It holds ${count(sessions, "session")}, ${size(bytes)}, in ${short(dir)}.`,
      limit !== null &&
        `A session is kept for ${count(limit.days, "day")} after its last activity, by ${short(limit.setBy)}.`,
      !on && sessions > 0 && "To delete them, run `carryover archive clear`.",
    );
  },
});
