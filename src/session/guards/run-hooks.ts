// Runs the hooks that the settings define, with the payloads that Claude Code gives them.
import { asObject, asText, parseRecord } from "../../hosts/reading/values.ts";
import type { LoadedFile } from "../../instructions/types.ts";
import { isObject, type JsonObject, valueAt } from "../../system/files.ts";
import { clip } from "../../system/format.ts";
import { resolveFrom } from "../../system/paths.ts";
import type { Call } from "../log/messages.ts";
import { currentPromptId } from "../rewind/checkpoints.ts";
import { type SessionState, warn } from "../state.ts";
import { type Hook, type HookInput, type HookOutput, hookKey, matchingHooks } from "./hook-settings.ts";
import { findRuleFile, meetsCondition, type ToolUse } from "./permission-rules.ts";

async function runHook(hook: Hook, input: HookInput): Promise<HookOutput> {
  if (hook.type === "command") return (await import("./command-hook.ts")).runCommandHook(hook, input);
  if (hook.request) return (await import("./http-hook.ts")).runHttpHook(hook.request, hook.timeoutSeconds, input);
  return { status: null, stdout: "", stderr: `a session cannot run a hook of type "${hook.type}"` };
}

/** Runs hooks of one event in parallel. Returns the outputs of those that may block or change the call. */
async function runHooks(state: SessionState, hooks: Hook[], fields: JsonObject, signal?: AbortSignal) {
  const { log, rootLog, agent, model } = state;
  const event = hooks[0]?.event;
  if (!event) return [];
  const { cwd, env: inherited } = state.startup.machine;
  const env = { ...inherited, CLAUDE_PROJECT_DIR: cwd, CLAUDE_CODE_SESSION_ID: log.sessionId };
  const payload = JSON.stringify({
    session_id: log.sessionId,
    transcript_path: rootLog.path ?? "",
    cwd,
    prompt_id: currentPromptId(rootLog) || undefined,
    agent_id: log.commonFields.agentId,
    agent_type: agent?.name,
    model,
    hook_event_name: event,
    ...fields,
  });
  const outputs = hooks.map(async (hook): Promise<HookOutput[]> => {
    const output = await runHook(hook, { cwd, env, payload, signal });
    const decides = event === "PreToolUse" && !hook.isAsync;
    if (output.status !== 0 && output.status !== 2 && !signal?.aborted) {
      const cause = clip(output.stderr, 200) || `exit code ${output.status}`;
      if (decides && hook.failsClosed) return [{ status: 2, stdout: "", stderr: `The hook failed: ${cause}` }];
      warn(state, `A ${event} hook failed and was skipped: ${cause}`);
    }
    return decides ? [output] : [];
  });
  return (await Promise.all(outputs)).flat();
}

function loadReason({ importedBy, touched, patterns }: LoadedFile, defaultReason: string): string {
  if (importedBy) return "include";
  return touched ? (patterns ? "path_glob_match" : "nested_traversal") : defaultReason;
}

export async function runLoadHooks(state: SessionState, files: LoadedFile[], trigger = "session_start"): Promise<void> {
  for (const file of files.filter(({ scope }) => scope !== "auto")) {
    const reason = loadReason(file, trigger);
    await runHooks(state, matchingHooks(state.startup.hooks, "InstructionsLoaded", reason), {
      file_path: file.path,
      memory_type: file.scope.replace(/^./, (first) => first.toUpperCase()),
      load_reason: reason,
      globs: file.patterns,
      trigger_file_path: file.touched,
      parent_file_path: file.importedBy?.path,
    });
  }
}

interface HookDecision {
  /** `deny`, `ask`, or anything else to let the call go ahead. */
  decision: unknown;
  reason: string;
  input?: unknown;
}

function parseDecision({ status, stdout, stderr }: HookOutput): HookDecision {
  if (status === 2) return { decision: "deny", reason: stderr.trim() };
  const answer = parseRecord(stdout) ?? {};
  const { permissionDecision, permissionDecisionReason, updatedInput } = asObject(answer.hookSpecificOutput);
  const blocks = answer.decision === "block" || answer.continue === false;
  const reason = asText(permissionDecisionReason ?? answer.reason ?? answer.stopReason);
  return { decision: blocks ? "deny" : permissionDecision, reason, input: updatedInput };
}

/** Hooks expect absolute paths, as Claude Code sends them. A relative path must not get past a hook's check. */
function withFullPath({ startup: { machine } }: SessionState, input: unknown): unknown {
  if (!isObject(input) || typeof input.file_path !== "string") return input;
  return { ...input, file_path: resolveFrom(machine.cwd, input.file_path, machine.home) };
}

function toToolUse(state: SessionState, tool: string, input: unknown): ToolUse {
  return { tool, file: asText(valueAt(withFullPath(state, input), "file_path")) || undefined };
}

async function hooksForCall({ startup: { machine, hooks } }: SessionState, use: ToolUse): Promise<Hook[]> {
  const selected = new Map<string, Hook>();
  for (const hook of matchingHooks(hooks, "PreToolUse", use.tool)) {
    if (hook.condition && !(await meetsCondition(machine, hook.source, hook.condition, use))) continue;
    selected.set(hookKey(hook), hook);
  }
  return [...selected.values()];
}

/** Applies the hooks and the permission rules. Returns the input to use, and a `denial` if the call may not run. */
export async function checkToolCall(state: SessionState, call: Call, signal?: AbortSignal) {
  const tool = call.name;
  const fields = { tool_name: tool, tool_input: withFullPath(state, call.input), tool_use_id: call.id };
  const selected = await hooksForCall(state, toToolUse(state, tool, call.input));
  const outputs = await runHooks(state, selected, { permission_mode: "default", ...fields }, signal);
  const decisions = outputs.map(parseDecision);
  const input = decisions.findLast((decision) => decision.input)?.input ?? call.input;
  const [denied, asked] = ["deny", "ask"].map((kind) => decisions.find(({ decision }) => decision === kind));
  const refusedBy = ({ reason }: HookDecision): string =>
    `PreToolUse:${tool} hook error: ${reason || "a hook refused the call"}`;
  if (denied) return { input, denial: refusedBy(denied) };

  const [{ machine }, use] = [state.startup, toToolUse(state, tool, input)];
  const denyRuleFile = await findRuleFile(machine, "deny", use);
  if (denyRuleFile) return { input, denial: `A permission rule in ${denyRuleFile} denies this call.` };
  const askRuleFile = await findRuleFile(machine, "ask", use);
  const reason = asked?.reason ?? (askRuleFile && `A permission rule in ${askRuleFile} asks about this call.`);
  if (reason === undefined || (await state.options.approve?.({ tool, input, reason }))) return { input };
  return { input, denial: asked ? refusedBy(asked) : `${reason} The user did not approve it.` };
}
