// Builds facts from the fields of a tool call, so that a host's reader only has to say which field holds what.
// Each function accepts values of any type, and returns no fact for a value that it cannot use.
import { runsCarryover, stripInjected } from "../injected-text.ts";
import type { Fact, Task } from "../transcript.ts";
import { selectErrorLines } from "./error-lines.ts";
import { asObjects, asText, patchedPaths } from "./values.ts";

const HEREDOC = /(<<-? ?["']?(\w{1,40})\b["']?[^\n]{0,300})\n[\s\S]*?(?:\n\s?\2(?=\n|$)|$)/g;
/** Git prints `[main 1a2b3c4] Subject`, with words such as `(root-commit)` or `detached HEAD` before the hash. */
const COMMIT_LINE = /^\[([^\n\]]{1,300}) ([\da-f]{7,64})\] (.*)/gm;

const callId = (call: unknown): string | undefined => asText(call) || undefined;

export const editFacts = (file: unknown, call?: unknown): Fact[] =>
  asText(file) ? [{ kind: "edit", path: asText(file), call: callId(call) }] : [];

export const readFacts = (file: unknown, call?: unknown): Fact[] =>
  asText(file) ? [{ kind: "read", path: asText(file), call: callId(call) }] : [];

export const patchFacts = (patch: unknown, call?: unknown): Fact[] =>
  patchedPaths(patch).flatMap((file) => editFacts(file, call));

export const planFacts = (plan: unknown, call?: unknown): Fact[] =>
  asText(plan) ? [{ kind: "plan", text: asText(plan), call: callId(call) }] : [];

/** A plan is also part of what the agent said. */
export const withPlans = (texts: string[], facts: Fact[]): string =>
  [...texts, ...facts.flatMap((fact) => (fact.kind === "plan" ? fact.text : []))].filter(Boolean).join("\n");

/** Skips a command that runs carryover. Drops a here-document's text, unless it is for a commit or a pull request. */
export function commandFacts(command: unknown, call?: unknown): Fact[] {
  const whole = asText(command);
  if (whole.includes("*** Begin Patch")) return patchFacts(whole, call);
  const text =
    whole.includes("<<") && !mayCommit(whole) && !whole.includes("gh pr ") ? whole.replace(HEREDOC, "$1") : whole;
  return text && !runsCarryover(text) ? [{ kind: "command", text, call: callId(call) }] : [];
}

/** Whether a command may make a commit. A reader need not look at the output of any other command that succeeded. */
export const mayCommit = (command: string): boolean =>
  /\bgit\b[^\n|;&]{0,200} (?:commit|cherry-pick|revert)(?![\w-])/.test(command);

/** The facts in the output of a command for which `commandFacts` returned any. */
export function resultFacts(output: string, hasFailed: boolean, call?: unknown): Fact[] {
  const facts = Array.from(output.matchAll(COMMIT_LINE), ([, place = "", hash = "", text = ""]): Fact => {
    const branch = /^(\S+)(?: \(|$)/.exec(place)?.[1];
    return { kind: "commit", hash, text, branch, call: callId(call) };
  });
  if (!hasFailed) return [...facts, { kind: "success", call: callId(call) }];
  return [...facts, { kind: "failure", text: selectErrorLines(stripInjected(output)), call: callId(call) }];
}

/** For a call that was refused, and for a failed call of any tool but the shell. */
export const cancelFacts = (call: unknown): Fact[] => (asText(call) ? [{ kind: "cancel", call: callId(call) }] : []);

function parseStatus(status: unknown): Task["status"] | "removed" {
  const word = asText(status).toLowerCase();
  if (/^(?:completed?|done)$/.test(word)) return "done";
  if (/^(?:cancell?ed|deleted)$/.test(word)) return "removed";
  return /^in.?progress$/.test(word) ? "in-progress" : "pending";
}

/** For a tool that replaces the whole task list. `textField` names the field of an item that describes it. */
export function taskListFacts(items: unknown, textField: string, call?: unknown): Fact[] {
  const tasks = asObjects(items).flatMap((item) => {
    const [text, status] = [asText(item[textField]), parseStatus(item.status)];
    return text && status !== "removed" ? [{ text, status }] : [];
  });
  return Array.isArray(items) ? [{ kind: "tasks", tasks, call: callId(call) }] : [];
}

/** For a tool that creates or changes one task. If a new task's id is only in the result, call this again with it. */
export function taskFacts(
  { id, text, status }: { id?: unknown; text?: unknown; status?: unknown },
  call?: unknown,
): Fact[] {
  const fields = {
    ...((asText(id) || typeof id === "number") && { id: String(id).slice(0, 100) }),
    ...(asText(text) && { text: asText(text) }),
    ...(asText(status) && { status: parseStatus(status) }),
  };
  return fields.id || fields.text ? [{ kind: "task", ...fields, call: callId(call) }] : [];
}
