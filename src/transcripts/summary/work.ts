// Counts finished tool calls: which files they edited and read, and what became of the task list and the plan.
import { listCommits } from "./commits.ts";
import { trackFailures } from "./failures.ts";
import type { Activity, Call } from "./types.ts";
import { listUses } from "./uses.ts";

const MAX_EDITED = 5000;
export const MAX_READ = 30;
const MAX_COMMITS = 1000;
const MAX_USES = 2000;
const MAX_TASKS = 200;

/** A map keeps the order of insertion, so this moves the file to the end and drops the oldest one beyond the limit. */
function touch(files: Map<string, string>, file: string, at: string, limit: number): void {
  files.delete(file);
  files.set(file, at);
  if (files.size > limit) files.delete(files.keys().next().value as string);
}

function changeTask(tasks: Activity["tasks"], { id, call, text, status }: Call & { kind: "task" }): Activity["tasks"] {
  const created = tasks.findLast((task) => !task.id && task.call === call);
  const old = created ?? tasks.find((task) => id && task.id === id);
  // A host may number its tasks from the start again, and the new task then replaces the one with its id.
  const kept = tasks.filter((task) => task === old || !id || task.id !== id);
  if (status === "removed") return kept.filter((task) => task !== old);
  if (!old) return text ? [...kept, { text, status: status ?? "pending", ...(id ? { id } : { call }) }] : kept;
  const changed = { text: text ?? old.text, status: status ?? old.status, id };
  return kept.map((task) => (task === old ? changed : task));
}

/** Beyond the limit, a finished task is dropped before an open one. */
function limitTasks(tasks: Activity["tasks"]): Activity["tasks"] {
  if (tasks.length <= MAX_TASKS) return tasks;
  return tasks.toSpliced(
    Math.max(
      tasks.findIndex(({ status }) => status === "done"),
      0,
    ),
    1,
  );
}

export function countCalls(before: Activity, calls: Call[]): Activity {
  const work = { ...before };
  const [edited, read] = [new Map(work.edited), new Map(work.read)];
  for (const call of calls) {
    if (call.kind === "edit") touch(edited, call.path, call.at, MAX_EDITED);
    if (call.kind === "read") touch(read, call.path, call.at, MAX_READ);
    const commits = call.kind === "command" ? listCommits(call) : [];
    if (commits.length > 0) work.commits = [...work.commits, ...commits].slice(-MAX_COMMITS);
    // A subagent's tasks, plans and failures are its own, and it reports back on them.
    if (call.subagent) continue;
    if (call.kind === "command") work.failures = trackFailures(work.failures, call);
    if (call.kind === "tasks") work.tasks = call.tasks;
    if (call.kind === "task") work.tasks = limitTasks(changeTask(work.tasks, call));
    if (call.kind === "plan") work.plan = { text: call.text, at: call.at, ...(call.refused && { refused: true }) };
  }
  const uses = [...work.uses, ...calls.flatMap(listUses)].slice(-MAX_USES);
  return { ...work, edited: [...edited], read: [...read], uses };
}
