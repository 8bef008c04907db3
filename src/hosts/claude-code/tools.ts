// Maps Claude Code's tool calls and their results to facts.

import type { JsonObject } from "../../system/files.ts";
import { stripContextTags } from "../generated-text.ts";
import {
  cancelFacts,
  commandFacts,
  editFacts,
  mayCommit,
  planFacts,
  readFacts,
  resultFacts,
  taskFacts,
  taskListFacts,
} from "../reading/facts.ts";
import { openFacts } from "../reading/note-facts.ts";
import { asObject, asObjects, asText, extractTexts, hashText, rememberIfNew } from "../reading/values.ts";
import type { Fact, Turn } from "../transcript.ts";
import { extractRefusalText } from "./user-text.ts";

export interface ToolState {
  /** Hashes of the latest shell calls' ids. Only the failures of these calls are kept. */
  commands: number[];
  /** Hashes of the ids of the calls whose result is needed even if they succeed. Other such results are not parsed. */
  awaited: number[];
  /** The agent that the session runs as. If it has memory of its own, the memory tool works on that. */
  agent?: string;
}

type Reply = Pick<Turn, "text" | "refusal" | "question">;

const REFUSED = /^(?:The user doesn't want|Permission |\[Request interrupted)/;
/** The command never ran, or the user stopped it. */
const NOT_FINISHED = /^(?:<tool_use_error>|PreToolUse:|\[Request interrupted)/;
/** When the user leaves a form of questions to discuss it, the refusal has the host's words and any answers so far. */
const LEFT_FORM = "The user wants to clarify these questions.";
const ANSWER_IN_FORM = /^- "(.*)"\n {2}Answer: (.*)/gm;

function factsOfCall({ id, name, input }: JsonObject, agent?: string): Fact[] {
  const { command, file_path, notebook_path, plan, todos, taskId, subject, status } = asObject(input);
  switch (name) {
    case "Edit":
    case "MultiEdit":
    case "Write":
    case "NotebookEdit":
      return editFacts(file_path ?? notebook_path, id);
    case "Read":
    case "NotebookRead":
      return readFacts(file_path ?? notebook_path, id);
    case "Bash":
    case "PowerShell":
      return commandFacts(command, id);
    case "ExitPlanMode":
    case "exit_plan_mode":
      return planFacts(plan, id);
    case "TodoWrite":
      return taskListFacts(todos, "content", id);
    case "TaskCreate":
    case "TaskUpdate":
      return taskFacts({ id: taskId, text: subject, status }, id);
    default:
      return openFacts(name, input, id, agent);
  }
}

export function extractCallFacts(content: unknown, state: ToolState): Fact[] {
  return asObjects(content).flatMap((block) => {
    const facts = block.type === "tool_use" ? factsOfCall(block, state.agent) : [];
    const command = facts[0]?.kind === "command" ? facts[0].text : "";
    if (command) rememberIfNew(state.commands, asText(block.id));
    const needsResult = block.name === "TaskCreate" || block.name === "AskUserQuestion" || mayCommit(command);
    if (needsResult) rememberIfNew(state.awaited, asText(block.id));
    return facts;
  });
}

function parseRefusal(output: string): Reply[] {
  const text = extractRefusalText(output).trim();
  if (!text.startsWith(LEFT_FORM)) return [{ text, refusal: true }];
  return Array.from(text.matchAll(ANSWER_IN_FORM), ([, question, answer = ""]) => ({ text: answer, question }));
}

/** An answer is one choice, several, or the user's own words. The user may add a note to it. */
const parseAnswers = ({ answers, annotations }: JsonObject): Reply[] =>
  Object.entries(asObject(answers)).map(([question, answer]) => {
    const note = asText(asObject(asObject(annotations)[question]).notes);
    return { text: [...new Set([extractTexts(answer).join(", "), note])].join("\n").trim(), question };
  });

/** Returns the facts in a message's tool results, and what the user said in them. */
export function extractResults(content: unknown, toolUseResult: unknown, state: ToolState) {
  const details = asObject(toolUseResult);
  const replies = parseAnswers(details);
  const facts: Fact[] = [];
  for (const { tool_use_id: call, is_error: hasFailed, content: result } of asObjects(content)) {
    const hash = hashText(asText(call));
    if (!hasFailed && !state.awaited.includes(hash)) continue;
    state.awaited = state.awaited.filter((one) => one !== hash);
    const whole = stripContextTags(extractTexts(result).join("\n"));
    const output = whole.replace(/^Exit code \d+\n/, "");
    const isRefused = hasFailed && REFUSED.test(whole);
    if (isRefused) replies.push(...parseRefusal(whole));
    if (state.commands.includes(hash) && !isRefused && !NOT_FINISHED.test(output)) {
      facts.push(...resultFacts(output, Boolean(hasFailed), call));
    } else if (hasFailed) facts.push(...cancelFacts(call));
    else if (!details.answers)
      facts.push(...taskFacts({ id: asObject(details.task).id ?? /^Task #(\w+)/.exec(output)?.[1] }, call));
  }
  return { replies, facts };
}
