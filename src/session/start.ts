// The ways in which a session begins: new, resumed, as a subagent, or as a fork.
import { Turns } from "../changes/turns.ts";
import { splitFrontMatter } from "../markdown/front-matter.ts";
import { parseFields } from "../markdown/yaml.ts";
import { CarryoverError, causeOf, codeOf } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { isInside } from "../system/paths.ts";
import { requireUtf8 } from "../system/text.ts";
import { count } from "../system/words.ts";
import { findAgent } from "../workspace/agents.ts";
import { isUntrustedFile, untrustedError } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { brief } from "./briefing.ts";
import { retrace } from "./bring.ts";
import { findTranscript } from "./find.ts";
import { instructionsLoaded } from "./hooks.ts";
import { childLog, newLog } from "./log.ts";
import { type Resumed, readLog } from "./resume.ts";
import { type Agent, type SessionOptions, type Sources, type State, warn } from "./state.ts";

const parseToolNames = (list: unknown): string[] => [list ?? []].flat().flatMap((item) => String(item).split(/[\s,]+/));

function loadAgent(workspace: Workspace, name: string | undefined): Agent | undefined {
  if (name === undefined) return undefined;
  const agent = findAgent(workspace, name);
  const isInRepository = isInside(workspace.checkout, agent.path) && !isInside(workspace.configDir, agent.path);
  if (isInRepository && isUntrustedFile(workspace, agent.path))
    throw untrustedError(`${agent.path} links out of the repository.`);
  requireUtf8(agent.path, agent.prompt);
  const { tools, disallowedTools } = parseFields(splitFrontMatter(readText(agent.path) ?? "").yaml).data;
  const [allowed, denied] = [parseToolNames(tools ?? "*"), parseToolNames(disallowedTools)];
  return {
    ...agent,
    model: agent.model === "inherit" ? undefined : agent.model,
    mayUse: (tool) => (allowed.includes("*") || allowed.includes(tool)) && !denied.includes(tool),
  };
}

async function readPastSession(workspace: Workspace, options: SessionOptions): Promise<Resumed | undefined> {
  const { resume, transcript = true } = options;
  if (resume === undefined && !options.continue) return undefined;
  if (resume !== undefined && options.continue) {
    throw new CarryoverError("bad-input", "Either continue the latest session or resume a named one, not both.");
  }
  const past = readLog(workspace, await findTranscript(workspace, resume), transcript);
  const omitted = count(past.omitted, "message");
  if (past.omitted > 0) warn({ options }, `The session is too long to resume whole. Left out its first ${omitted}.`);
  return past;
}

/** A resumed session continues without its agent if the definition has since been deleted. */
function chooseAgent(workspace: Workspace, options: SessionOptions, past?: Resumed): Agent | undefined {
  try {
    return loadAgent(workspace, options.agent ?? past?.agent);
  } catch (error) {
    if (options.agent !== undefined || codeOf(error) !== "not-found") throw error;
    warn({ options }, `${causeOf(error)} The session goes on without it.`);
    return undefined;
  }
}

export async function start(sources: Sources, options: SessionOptions): Promise<State> {
  const workspace = sources.workspace();
  const past = await readPastSession(workspace, options);
  const agent = chooseAgent(workspace, options, past);
  const log = past?.log ?? newLog(workspace, options.transcript ?? true);
  if (agent) log.waiting.push({ type: "agent-setting", agentSetting: agent.name, sessionId: log.sessionId });
  const role = { sources, options, agent, isSubagent: false };
  const model = options.model ?? past?.model ?? agent?.model;
  const briefing = await brief(role);
  const state: State = { ...role, model, log, main: log, briefing, saved: new Set(), turns: new Turns() };
  await retrace(state, briefing.instructions);
  await instructionsLoaded(state, briefing.files);
  return state;
}

export async function startSubagent(parent: State, name?: string): Promise<State> {
  const role = { ...parent, agent: loadAgent(parent.sources.workspace(), name), isSubagent: true };
  const model = role.agent?.model ?? parent.model;
  return { ...role, model, log: childLog(parent.log, []), briefing: await brief(role), saved: new Set() };
}

export async function startFork(parent: State): Promise<State> {
  const state = { ...parent, log: childLog(parent.log, parent.log.entries), saved: new Set(parent.saved) };
  await retrace(state);
  return state;
}
