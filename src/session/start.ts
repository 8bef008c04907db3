// Starts a session: new, resumed, as a subagent, or as a fork.
import { WriteQueue } from "../changes/write-queue.ts";
import { CarryoverError, errorCode, errorMessage } from "../system/errors.ts";
import { count } from "../system/format.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { replayTouches } from "./context/add-context.ts";
import { loadStartupContext } from "./context/startup.ts";
import { runLoadHooks } from "./guards/run-hooks.ts";
import { newLog, newSubagentLog } from "./log/log.ts";
import type { ResumedSession } from "./log/resume.ts";
import { type Agent, type SessionOptions, type SessionSources, type SessionState, warn } from "./state.ts";

const loadAgent = async (workspace: Workspace, name: string | undefined): Promise<Agent | undefined> =>
  name === undefined ? undefined : (await import("./agent.ts")).readAgent(workspace, name);

async function readPastSession(workspace: Workspace, options: SessionOptions): Promise<ResumedSession | undefined> {
  const { resume, transcript = true } = options;
  if (resume === undefined && !options.continue) return undefined;
  if (resume !== undefined && options.continue) {
    throw new CarryoverError("bad-input", "Either continue the latest session or resume a named one, not both.");
  }
  const file = await (await import("./log/find-transcript.ts")).findTranscript(workspace, resume);
  const past = (await import("./log/resume.ts")).readSessionLog(workspace, file, transcript);
  const omitted = count(past.omitted, "message");
  if (past.omitted > 0) warn({ options }, `The session is too long to resume in full. Left out its first ${omitted}.`);
  return past;
}

/** A resumed session continues without its agent if the definition has since been deleted. */
async function chooseAgent(workspace: Workspace, options: SessionOptions, past?: ResumedSession) {
  try {
    return await loadAgent(workspace, options.agent ?? past?.agent);
  } catch (error) {
    if (options.agent !== undefined || errorCode(error) !== "not-found") throw error;
    warn({ options }, `${errorMessage(error)} The session continues without it.`);
    return undefined;
  }
}

function recordAgent(log: SessionState["log"], agent: SessionState["agent"]): void {
  const ofSubagent = log.commonFields.agentId ? log.commonFields : {};
  if (agent)
    log.pending.push({ ...ofSubagent, type: "agent-setting", agentSetting: agent.name, sessionId: log.sessionId });
}

export async function startSessionState(sources: SessionSources, options: SessionOptions): Promise<SessionState> {
  const workspace = sources.workspace();
  const past = await readPastSession(workspace, options);
  const agent = await chooseAgent(workspace, options, past);
  const log = past?.log ?? newLog(workspace, options.transcript ?? true);
  recordAgent(log, agent);
  const input = { sources, options, agent, isSubagent: false };
  const model = options.model ?? past?.model ?? agent?.model;
  const startup = await loadStartupContext(input);
  const toolQueue = new WriteQueue();
  const state: SessionState = { ...input, model, log, rootLog: log, startup, savedNotes: new Set(), toolQueue };
  await replayTouches(state, startup.instructions);
  await runLoadHooks(state, startup.files);
  return state;
}

export async function startSubagent(parent: SessionState, name?: string): Promise<SessionState> {
  const input = { ...parent, agent: await loadAgent(parent.sources.workspace(), name), isSubagent: true };
  const model = input.agent?.model ?? parent.model;
  const startup = await loadStartupContext(input);
  const log = newSubagentLog(parent.log);
  if (input.agent?.memory) recordAgent(log, input.agent);
  return { ...input, model, log, startup, savedNotes: new Set() };
}

export async function startFork(parent: SessionState): Promise<SessionState> {
  // The inherited messages are already in the parent's transcript, so they are not stored again.
  const log = { ...newSubagentLog(parent.log), messages: [...parent.log.messages] };
  if (parent.agent?.memory) recordAgent(log, parent.agent);
  const state: SessionState = { ...parent, log, savedNotes: new Set(parent.savedNotes) };
  await replayTouches(state);
  return state;
}
