// How the command line and the page group and describe sessions. The page bundles this, so it uses nothing of Node's.
import type { Turn } from "../../hosts/transcript.ts";
import { groupBy } from "../../system/collections.ts";
import { clip, formatDay, formatMinute, shellQuote } from "../../system/format.ts";
import type { Session } from "../describe-session.ts";
import type { WorkLogOptions } from "./filter.ts";

const FILES_SHOWN = 4;
const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** Groups sessions under the day of their last activity, such as "Monday 2026-03-02". */
export function groupByDay(sessions: Session[]): [day: string, sessions: Session[]][] {
  const days = groupBy(sessions, ({ lastActive }) => formatDay(lastActive));
  return [...days].map(([day, group]) => [`${WEEKDAYS[new Date(day).getUTCDay()]} ${day}`, group]);
}

/** Gives the start too if it was on the same day. */
export function formatTimes({ at, lastActive }: Session): string {
  const [start = "", end = ""] = [at || lastActive, lastActive].map(formatMinute);
  const isSameDay = start.slice(0, 10) === end.slice(0, 10) && start <= end;
  return `${isSameDay ? start.slice(11) : "…"}-${end.slice(11)}`;
}

/** Lists a session's host, branch and state, after its project if `names` has one. */
export function listDetails(session: Session, names: { project?: (root: string) => string; host?: string }): string[] {
  const { host, project, branch, transcripts, vanished, scripted } = session;
  return [
    names.project && (project ? names.project(project) : "unknown project"),
    names.host ?? host,
    branch && `on ${branch}`,
    scripted && "scripted",
    vanished ? "deleted early: see `carryover review`" : transcripts.length === 0 && "archived",
  ].flatMap((detail) => detail || []);
}

/** Files outside the project, such as the agent's plans, say least about the work, so they come last. */
export function summariseFiles(files: string[], name: (file: string) => string): string {
  const isOutside = (named: string): number => Number(/^(?:~?|[A-Za-z]:)[\\/]/.test(named));
  const names = files.map((file) => name(file)).sort((a, b) => isOutside(a) - isOutside(b));
  const shown = names.slice(0, FILES_SHOWN).map((named) => clip(named, 200));
  return shown.join(", ") + (files.length > FILES_SHOWN ? ` and ${files.length - FILES_SHOWN} more` : "");
}

export function describeNoSessions({ file, commit, since, host }: WorkLogOptions): string {
  const deed = [commit && `made ${commit}`, file && `edited ${file}`].filter(Boolean).join(" and ");
  const limits = `${host ? ` of ${host}` : ""}${since ? " in that period" : ""}`;
  return deed ? `No session${limits} is known to have ${deed}.` : `No past sessions${limits}.`;
}

/** Splits the commands that the user typed out of the agent's turn, for display. Every part has the turn's id. */
export function splitBySpeaker(turn: Turn): Turn[] {
  const { typed, actions = [], ...rest } = turn;
  if (!typed) return [turn];
  const parts = turn.text ? [{ ...rest, actions: [] as string[] }] : [];
  for (const [i, action] of actions.entries()) {
    const role = typed.includes(i) ? "user" : turn.role;
    if (parts.at(-1)?.role !== role) parts.push({ ...rest, role, text: "", actions: [] });
    parts.at(-1)?.actions.push(action);
  }
  return parts;
}

export function speakerName({ role, subagent }: Pick<Turn, "role" | "subagent">): string {
  if (subagent) return role === "user" ? "To a subagent" : "Subagent";
  return role === "user" ? "You" : "Agent";
}

/** The command that resumes a session from the folder `here`. Some hosts find a session only in its own folder. */
export const resumeCommand = ({ resume, cwd }: Session, here?: string): string | null =>
  resume && `${cwd && cwd !== here ? `cd ${shellQuote(cwd)} && ` : ""}${resume}`;

export const explainNoResume = ({ transcripts }: Session): string =>
  transcripts.length > 0 ? "Resume it in the editor." : "Only the archive has it now.";
