// Codex records a tool call as the model made it, then its result and, in some releases, an event when it ends.
// This file matches those records up, so that each fact is reported once.

import path from "node:path";
import type { JsonObject } from "../../system/files.ts";
import * as facts from "../reading/facts.ts";
import { openFacts, recallFacts } from "../reading/note-facts.ts";
import { findFilesRead } from "../reading/shell-reads.ts";
import { asObject, asText, extractTexts, hashText, parseRecord } from "../reading/values.ts";
import type { Fact } from "../transcript.ts";
import { findScriptCalls } from "./code-mode.ts";
import { type Outcome, parseOutcome } from "./results.ts";

/** A recent call. It is stored in the cursor, so it holds no text. */
export interface Call {
  id: string;
  /** The hash of the command, if the call ran one. */
  command?: number;
  mayCommit?: true;
  isDone?: true;
  /** The number of its process while that runs, and the id of the call that is waiting for it. */
  process?: number | undefined;
  waiter?: string;
  /** The id of the code-mode script that made the call. */
  script?: string;
}

const SHELL_TOOLS = ["shell", "shell_command", "exec_command", "container.exec"];
const MAX_CALLS = 48;

/** Joins a command's words. For `["bash", "-lc", script]` it returns only the script. */
function toCommandLine(command: unknown): string {
  const words = extractTexts(command);
  return words.length === 3 && /^-(?:l?c|Command)$/.test(words[1] ?? "") ? asText(words[2]) : words.join(" ");
}

function describeCall(name: string, input: unknown, id: string): Fact[] {
  const { cmd, command, workdir, plan, input: patch = input } = asObject(input);
  if (name === "update_plan") return facts.taskListFacts(plan, "step", id);
  if (name === "apply_patch") return facts.patchFacts(patch, id);
  if (!SHELL_TOOLS.includes(name)) return openFacts(name, input, id);
  const line = toCommandLine(cmd ?? command);
  const found = [...facts.commandFacts(line, id), ...findFilesRead(line).flatMap((file) => facts.readFacts(file, id))];
  return found.map((fact) =>
    "path" in fact && !path.isAbsolute(fact.path) ? { ...fact, path: path.join(asText(workdir), fact.path) } : fact,
  );
}

/** Adds a call to the recent ones, unless it is known already. Returns the facts that are new. */
function beginCall(calls: Call[], call: Call, found: Fact[]): Fact[] {
  if (found.length === 0 || (call.id && calls.some(({ id }) => id === call.id))) return [];
  const [first] = found;
  if (first?.kind === "command") call.command = hashText(first.text);
  if (first?.kind === "command" && facts.mayCommit(first.text)) call.mayCommit = true;
  if (calls.push(call) > MAX_CALLS) calls.shift();
  return found;
}

function endCall(call: Call | undefined, { output, exitCode, process, isRefused }: Outcome): Fact[] {
  if (!call || call.isDone) return [];
  call.process = process;
  if (process === undefined) call.isDone = true;
  if (isRefused || (exitCode && call.command === undefined)) return facts.cancelFacts(call.id);
  const found = exitCode || call.mayCommit ? facts.resultFacts(output, Boolean(exitCode), call.id) : [];
  return found.filter(({ kind }) => (kind === "commit" ? call.mayCommit : call.isDone));
}

/** A script prints what it likes. Its results are matched with its commands only if it printed one for each. */
function endScript(open: Call[], texts: string[]): Fact[] {
  const output = texts.join("\n");
  const results = texts.filter((text) => text.startsWith("{") && text.includes('"exit_code"')).map(parseOutcome);
  const commands = open.filter(({ command }) => command !== undefined);
  const isRefused = output.startsWith("Script failed") && output.includes("apply_patch");
  return open.flatMap((call) => {
    const result = results.length === commands.length ? results[commands.indexOf(call)] : undefined;
    // A command with no result here may still get one from an event.
    if (!result && call.command !== undefined && !call.mayCommit) return [];
    return endCall(call, result ?? { output, isRefused: isRefused && call.command === undefined });
  });
}

/** An event has the id of its call, unless a script made that call. Then they are matched by what they did. */
function applyEvent(calls: Call[], id: string, found: Fact[], outcome: Outcome): Fact[] {
  const [first] = found;
  const command = first?.kind === "command" ? hashText(first.text) : undefined;
  const script = calls.findLast((call) => call.script)?.script;
  const scripted = calls.find((call) => script && call.script === script && !call.isDone && call.command === command);
  const known = calls.find((call) => call.id === id) ?? (first && scripted);
  const call = known ?? { id };
  return [...(known ? [] : beginCall(calls, call, found)), ...(first || known ? endCall(call, outcome) : [])];
}

/** Returns the facts that a record adds, and updates `calls`. */
export function extractFacts(item: JsonObject, calls: Call[]): Fact[] {
  const [id, name] = [asText(item.call_id ?? item.id), asText(item.name)];
  const isRefused = item.status === "declined";
  switch (item.type) {
    case "message":
      return item.role === "developer" ? recallFacts(extractTexts(item.content)) : [];
    case "local_shell_call":
      return beginCall(calls, { id }, describeCall("shell", item.action, id));
    case "function_call":
    case "custom_tool_call": {
      const input = item.input ?? parseRecord(asText(item.arguments));
      const awaited = name === "write_stdin" && calls.find(({ process }) => process === asObject(input).session_id);
      if (awaited) awaited.waiter = id;
      const server = asText(item.namespace).startsWith("mcp__") ? asText(item.namespace).replace(/_{0,2}$/, "__") : "";
      if (name !== "exec") return beginCall(calls, { id }, describeCall(server + name, input, id));
      return findScriptCalls(asText(input)).flatMap((inner, i) => {
        // No event follows a change to the task list.
        const call: Call = { id: `${id}:${i}`, script: id, ...(inner.name === "update_plan" && { isDone: true }) };
        return beginCall(calls, call, describeCall(inner.name, inner.input, call.id));
      });
    }
    case "function_call_output":
    case "custom_tool_call_output": {
      const texts = extractTexts(asObject(item.output).content ?? item.output);
      const open = calls.filter((call) => call.script === id && !call.isDone);
      if (open.length > 0) return endScript(open, texts);
      const call = calls.find((one) => one.id === id || one.waiter === id);
      return endCall(call, parseOutcome(texts.join("\n")));
    }
    case "FileChange":
    case "patch_apply_end": {
      const changes = Object.entries(asObject(item.changes));
      const files = changes.flatMap(([file, change]) => [file, asObject(change).move_path]);
      const edits = files.flatMap((file) => facts.editFacts(file, id));
      return applyEvent(calls, id, edits, {
        output: "",
        isRefused: isRefused || item.status === "failed" || item.success === false,
      });
    }
    case "CommandExecution":
    case "exec_command_end": {
      const outcome = { output: asText(item.aggregated_output), exitCode: Number(item.exit_code), isRefused };
      return applyEvent(calls, id, describeCall("shell", { command: item.command }, id), outcome);
    }
    default:
      return [];
  }
}
