import type { Conversation, Session, Turn } from "../../index.ts";
import { clip, formatDay } from "../../system/format.ts";
import { lines, paragraphs, type ShortenPaths, table } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";
import { defineCommand } from "../command.ts";
import { SESSION_OPTIONS, toSessionOptions } from "../session-options.ts";

const SHORTEST_ID = 8;

/** Finds a prefix length that tells the ids apart. Some hosts' ids start with the time, and so need a longer one. */
function idLength(sessions: Session[]): number {
  let length = SHORTEST_ID;
  while (length < 64 && new Set(sessions.map(({ sessionId }) => sessionId.slice(0, length))).size < sessions.length)
    length += 5;
  return length;
}

function sessionTable(sessions: Session[], short: ShortenPaths, allProjects?: boolean): string {
  if (sessions.length === 0)
    return lines("No past sessions.", !allProjects && "To include other projects, add --all-projects.");
  const length = idLength(sessions);
  const rows = sessions.map(({ sessionId, lastActive, host, project, title, resume, vanished }) => [
    sessionId.slice(0, length),
    formatDay(lastActive),
    host,
    ...(allProjects ? [project ? short(project) : "unknown"] : []),
    clip(title, 70) + style.dim(vanished ? " (deleted early: see `carryover review`)" : resume ? "" : " (archived)"),
  ]);
  const head = ["ID", "Last active", "Host", ...(allProjects ? ["Project"] : []), "Title"];
  return paragraphs(table(rows, { head }), "Read one with `carryover sessions ID`.");
}

const speaker = ({ role, subagent }: Turn): string => (role === "user" ? "You" : subagent ? "Subagent" : "Agent");

function formatConversation({ title, host, at, cwd, turns, resume }: Conversation, short: ShortenPaths): string {
  const messages = turns.map((turn, i) => {
    const before = turns[i - 1];
    const name = (!before || speaker(before) !== speaker(turn)) && style.bold(style.cyan(`${speaker(turn)}:`));
    return lines(name, turn.text, ...(turn.actions ?? []).map((action) => style.dim(`  ${action}`)));
  });
  return paragraphs(
    lines(style.bold(title), style.dim(`${host} session, ${formatDay(at)}${cwd ? `, in ${short(cwd)}` : ""}`)),
    ...messages,
    style.dim(resume ? `Resume: ${resume}` : "Only the archive has it now."),
  );
}

export default defineCommand({
  summary: "List past sessions, or read one",
  usage: "[ID]",
  details: "A prefix of the id is enough, and the session may belong to any project.",
  options: SESSION_OPTIONS,
  async run({ args: [id], options, memory }) {
    const asked = toSessionOptions(options);
    return id === undefined ? memory.sessions(asked) : memory.session(id, { ...asked, allProjects: true });
  },
  render: (result, { options, short }) =>
    Array.isArray(result) ? sessionTable(result, short, options["all-projects"]) : formatConversation(result, short),
});
