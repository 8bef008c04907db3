// Runs the hooks of the settings, with the payloads that Claude Code gives them.
import { asObject, asText, parseRecord } from "../hosts/reading/values.ts";
import type { LoadedFile } from "../instructions/types.ts";
import { isObject, type JsonObject, valueAt } from "../system/files.ts";
import { resolveFrom } from "../system/paths.ts";
import { clip } from "../system/words.ts";
import { currentPrompt } from "./checkpoints.ts";
import { postHook } from "./hook-http.ts";
import { runHook } from "./hook-process.ts";
import { type Hook, type HookInput, hooksFor, identityOf, type Outcome } from "./hook-settings.ts";
import type { Call } from "./messages.ts";
import { meetsCondition, ruleSource, type Use } from "./permissions.ts";
import { type State, warn } from "./state.ts";

async function run(hook: Hook, input: HookInput): Promise<Outcome> {
  if (hook.type === "command") return runHook(hook, input);
  if (hook.request) return postHook(hook.request, hook.seconds, input);
  return { status: null, stdout: "", stderr: `a session cannot run a hook of type "${hook.type}"` };
}

/** Runs hooks of one event in parallel. Returns the outcomes of those that may block or change the call. */
async function runHooks(state: State, hooks: Hook[], fields: JsonObject, signal?: AbortSignal): Promise<Outcome[]> {
  const { log, main, agent, model } = state;
  const event = hooks[0]?.event;
  if (!event) return [];
  const { cwd, env: inherited } = state.briefing.machine;
  const env = { ...inherited, CLAUDE_PROJECT_DIR: cwd, CLAUDE_CODE_SESSION_ID: log.sessionId };
  const payload = JSON.stringify({
    session_id: log.sessionId,
    transcript_path: main.path ?? "",
    cwd,
    prompt_id: currentPrompt(main) || undefined,
    agent_id: log.stamp.agentId,
    agent_type: agent?.name,
    model,
    hook_event_name: event,
    ...fields,
  });
  const outcomes = hooks.map(async (hook): Promise<Outcome[]> => {
    const outcome = await run(hook, { cwd, env, payload, signal });
    const decides = event === "PreToolUse" && !hook.isAsync;
    if (outcome.status !== 0 && outcome.status !== 2 && !signal?.aborted) {
      const cause = clip(outcome.stderr, 200) || `exit code ${outcome.status}`;
      if (decides && hook.failsClosed) return [{ status: 2, stdout: "", stderr: `The hook failed: ${cause}` }];
      warn(state, `A ${event} hook failed, and was passed over: ${cause}`);
    }
    return decides ? [outcome] : [];
  });
  return (await Promise.all(outcomes)).flat();
}

function loadReason({ importedBy, touched, patterns }: LoadedFile, otherwise: string): string {
  if (importedBy) return "include";
  return touched ? (patterns ? "path_glob_match" : "nested_traversal") : otherwise;
}

export async function instructionsLoaded(state: State, files: LoadedFile[], moment = "session_start"): Promise<void> {
  for (const file of files.filter(({ scope }) => scope !== "auto")) {
    const reason = loadReason(file, moment);
    await runHooks(state, hooksFor(state.briefing.hooks, "InstructionsLoaded", reason), {
      file_path: file.path,
      memory_type: file.scope.replace(/^./, (first) => first.toUpperCase()),
      load_reason: reason,
      globs: file.patterns,
      trigger_file_path: file.touched,
      parent_file_path: file.importedBy?.path,
    });
  }
}

interface Verdict {
  /** `deny`, `ask`, or anything else to let the call go ahead. */
  decision: unknown;
  reason: string;
  input?: unknown;
}

function verdictOf({ status, stdout, stderr }: Outcome): Verdict {
  if (status === 2) return { decision: "deny", reason: stderr.trim() };
  const answer = parseRecord(stdout) ?? {};
  const { permissionDecision, permissionDecisionReason, updatedInput } = asObject(answer.hookSpecificOutput);
  const blocks = answer.decision === "block" || answer.continue === false;
  const reason = asText(permissionDecisionReason ?? answer.reason ?? answer.stopReason);
  return { decision: blocks ? "deny" : permissionDecision, reason, input: updatedInput };
}

/** Hooks are written for Claude Code, whose paths are absolute. Another spelling must not slip past one. */
function withFullPath({ briefing: { machine } }: State, input: unknown): unknown {
  if (!isObject(input) || typeof input.file_path !== "string") return input;
  return { ...input, file_path: resolveFrom(machine.cwd, input.file_path, machine.home) };
}

function useOf(state: State, tool: string, input: unknown): Use {
  return { tool, file: asText(valueAt(withFullPath(state, input), "file_path")) || undefined };
}

async function hooksDue({ briefing: { machine, hooks } }: State, use: Use): Promise<Hook[]> {
  const due = new Map<string, Hook>();
  for (const hook of hooksFor(hooks, "PreToolUse", use.tool)) {
    if (hook.condition && !(await meetsCondition(machine, hook.source, hook.condition, use))) continue;
    due.set(identityOf(hook), hook);
  }
  return [...due.values()];
}

/** What the hooks and the permission rules make of a call: the input to run it with, or why it may not run. */
export async function preToolUse(state: State, call: Call, signal?: AbortSignal) {
  const tool = call.name;
  const fields = { tool_name: tool, tool_input: withFullPath(state, call.input), tool_use_id: call.id };
  const due = await hooksDue(state, useOf(state, tool, call.input));
  const verdicts = (await runHooks(state, due, { permission_mode: "default", ...fields }, signal)).map(verdictOf);
  const input = verdicts.findLast((verdict) => verdict.input)?.input ?? call.input;
  const [denied, asked] = ["deny", "ask"].map((word) => verdicts.find(({ decision }) => decision === word));
  const refusedBy = ({ reason }: Verdict): string =>
    `PreToolUse:${tool} hook error: ${reason || "a hook refused the call"}`;
  if (denied) return { input, denial: refusedBy(denied) };

  const [{ machine }, use] = [state.briefing, useOf(state, tool, input)];
  const denying = await ruleSource(machine, "deny", use);
  if (denying) return { input, denial: `A permission rule in ${denying} denies this call.` };
  const asking = await ruleSource(machine, "ask", use);
  const reason = asked?.reason ?? (asking && `A permission rule in ${asking} asks about this call.`);
  if (reason === undefined || (await state.options.approve?.({ tool, input, reason }))) return { input };
  return { input, denial: asked ? refusedBy(asked) : `${reason} The user did not approve it.` };
}
