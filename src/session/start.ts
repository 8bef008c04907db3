// The ways in which a session begins: new, resumed, as a subagent, or as a fork.
import { Turns } from "../changes/turns.ts";
import { CarryoverError, causeOf, codeOf } from "../system/errors.ts";
import { isInside } from "../system/paths.ts";
import { requireUtf8 } from "../system/text.ts";
import { count } from "../system/words.ts";
import { isUntrustedFile, untrustedError } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Agent } from "./agent-tools.ts";
import { brief, type Sources } from "./briefing.ts";
import { retrace } from "./bring.ts";
import { instructionsLoaded } from "./hooks.ts";
import { childLog, newLog } from "./log.ts";
import type { Resumed } from "./resume.ts";
import { type SessionOptions, type State, warn } from "./state.ts";

async function agentNamed(workspace: Workspace, name: string): Promise<Agent> {
  const agent = (await import("../workspace/agents.ts")).findAgent(workspace, name);
  const isRepositorys = isInside(workspace.checkout, agent.path) && !isInside(workspace.configDir, agent.path);
  if (isRepositorys && isUntrustedFile(workspace, agent.path))
    throw untrustedError(`${agent.path} links out of the repository.`);
  requireUtf8(agent.path, agent.prompt);
  return (await import("./agent-tools.ts")).withToolLimits(agent);
}

const modelOf = (agent: Agent | undefined): string | undefined =>
  agent?.model === "inherit" ? undefined : agent?.model;

async function pastSession(workspace: Workspace, options: SessionOptions): Promise<Resumed | undefined> {
  const { resume, transcript = true } = options;
  if (resume === undefined && !options.continue) return undefined;
  if (resume !== undefined && options.continue) {
    throw new CarryoverError("bad-input", "Either continue the latest session or resume a named one, not both.");
  }
  const [{ latestTranscript, namedTranscript }, { readLog }] = await Promise.all([
    import("./find.ts"),
    import("./resume.ts"),
  ]);
  const past = readLog(
    workspace,
    await (resume === undefined ? latestTranscript(workspace) : namedTranscript(workspace, resume)),
    transcript,
  );
  if (past.omitted > 0) {
    warn(
      { options },
      `The session is too long to resume whole: its first ${count(past.omitted, "message")} stay in the transcript alone.`,
    );
  }
  return past;
}

async function chosenAgent(workspace: Workspace, options: SessionOptions, past?: Resumed): Promise<Agent | undefined> {
  const name = options.agent ?? past?.agent;
  try {
    return name === undefined ? undefined : await agentNamed(workspace, name);
  } catch (error) {
    if (name === options.agent || codeOf(error) !== "not-found") throw error;
    warn({ options }, `${causeOf(error)} The session goes on without it.`);
    return undefined;
  }
}

export async function start(sources: Sources, options: SessionOptions): Promise<State> {
  const workspace = sources.workspace();
  const past = await pastSession(workspace, options);
  const agent = await chosenAgent(workspace, options, past);
  const log = past?.log ?? newLog(workspace, options.transcript ?? true);
  if (agent) log.waiting.push({ type: "agent-setting", agentSetting: agent.name, sessionId: log.sessionId });
  const role = { sources, options, agent, isSubagent: false };
  const model = options.model ?? past?.model ?? modelOf(agent);
  const state: State = {
    ...role,
    model,
    log,
    main: log,
    briefing: await brief(role),
    saved: new Set(),
    turns: new Turns(),
  };
  await retrace(state, { afresh: false });
  await instructionsLoaded(state, state.briefing.files);
  return state;
}

export async function startSubagent(parent: State, name?: string): Promise<State> {
  const agent = name === undefined ? undefined : await agentNamed(parent.sources.workspace(), name);
  const role = { ...parent, agent, isSubagent: true };
  const model = modelOf(agent) ?? parent.model;
  return { ...role, model, log: childLog(parent.log, []), briefing: await brief(role), saved: new Set() };
}

export async function startFork(parent: State): Promise<State> {
  const state = { ...parent, log: childLog(parent.log, parent.log.entries), saved: new Set(parent.saved) };
  await retrace(state, { afresh: true });
  return state;
}
