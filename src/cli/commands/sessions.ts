import path from "node:path";
import type { Conversation, Session } from "../../index.ts";
import { clip, formatDay } from "../../system/format.ts";
import { isInside } from "../../system/paths.ts";
import { lines, paragraphs, type ShortenPaths } from "../../terminal/layout.ts";
import { style } from "../../terminal/output.ts";
import {
  describeNoSessions,
  formatTimes,
  groupByDay,
  listDetails,
  speakerName,
  splitBySpeaker,
  summariseFiles,
} from "../../transcripts/work-log/wording.ts";
import { defineCommand, usageError } from "../command.ts";
import { formatResume } from "../format/resume.ts";
import { SESSION_OPTIONS, toSessionOptions } from "../session-options.ts";

const SHORTEST_ID = 8;
const TIMES_WIDTH = "09:00-17:00".length;

/** Finds a prefix length that tells the ids apart. Some hosts' ids start with the time, and so need a longer one. */
function idLength(sessions: Session[]): number {
  let length = SHORTEST_ID;
  while (length < 64 && new Set(sessions.map(({ sessionId }) => sessionId.slice(0, length))).size < sessions.length)
    length += 5;
  return length;
}

function formatFiles({ files, cwd }: Session, short: ShortenPaths): string {
  // The files of another worktree or project are named from the session's own folder.
  function name(file: string): string {
    const shortened = short(file);
    const isElsewhere = shortened === file || shortened.startsWith("~");
    return isElsewhere && cwd && isInside(cwd, file) ? path.relative(cwd, file) : shortened;
  }
  return summariseFiles(files, name);
}

function formatWorkLog(sessions: Session[], short: ShortenPaths, allProjects?: boolean): string {
  const length = idLength(sessions);
  function formatSession(session: Session): string {
    const { sessionId, title } = session;
    const details = listDetails(session, { project: allProjects ? short : undefined });
    const below = [details.join(", "), formatFiles(session, short)].filter(Boolean);
    return lines(
      `  ${formatTimes(session).padStart(TIMES_WIDTH)}  ${sessionId.slice(0, length)}  ${clip(title, 70)}`,
      ...below.map((line) => `${" ".repeat(15)}${style.dim(line)}`),
    );
  }
  const days = groupByDay(sessions).map(([day, group]) => lines(style.bold(day), ...group.map(formatSession)));
  return paragraphs(...days, "Read one with `carryover sessions ID`.");
}

function formatConversation(conversation: Conversation, short: ShortenPaths, here: string): string {
  const { title, host, at, cwd } = conversation;
  const turns = conversation.turns.flatMap(splitBySpeaker);
  const messages = turns.map((turn, i) => {
    const before = turns[i - 1];
    const name =
      (!before || speakerName(before) !== speakerName(turn)) && style.bold(style.cyan(`${speakerName(turn)}:`));
    return lines(name, turn.text, ...(turn.actions ?? []).map((action) => style.dim(`  ${action}`)));
  });
  return paragraphs(
    lines(
      style.bold(title),
      style.dim(`${host} session, ${formatDay(at)}${cwd && cwd !== here ? `, in ${short(cwd)}` : ""}`),
    ),
    ...messages,
    style.dim(formatResume(conversation, here)),
  );
}

export default defineCommand({
  summary: "List past sessions, or read one",
  usage: "[ID]",
  details: "A prefix of the id is enough, and the session may belong to any project.",
  options: {
    ...SESSION_OPTIONS,
    file: { value: "PATH", help: "Only sessions that edited this file or folder" },
    commit: { value: "REV", help: "Only the session that made this commit" },
  },
  async run({ args: [id], options, memory }) {
    const asked = toSessionOptions(options);
    const { file, commit } = options;
    if (id === undefined) return memory.sessions({ ...asked, file, commit });
    if ((file ?? commit) === undefined) return memory.session(id, { ...asked, allProjects: true });
    throw usageError("--file and --commit choose from the list of sessions, so they take no id.");
  },
  render(result, { options: { file, commit, since, host, "all-projects": allProjects }, short, memory }) {
    if (!Array.isArray(result)) return formatConversation(result, short, memory.workspace().cwd);
    if (result.length > 0) return formatWorkLog(result, short, allProjects);
    return lines(
      describeNoSessions({ file, commit, since, host }),
      !allProjects && "To include other projects, add --all-projects.",
    );
  },
});
