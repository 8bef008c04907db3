import type { JsonObject } from "../../system/files.ts";
import * as facts from "../reading/facts.ts";
import { openFacts, recallFacts } from "../reading/note-facts.ts";
import { endOfCalls, type RawTurn } from "../reading/turns.ts";
import { asObject, asObjects, asText, asTime, createTagRemover, extractTexts } from "../reading/values.ts";
import type { Fact } from "../transcript.ts";
import type { Message } from "./stores.ts";

const REFUSAL = /^(?:Error: )?The user rejected permission [^\n]{0,80}? feedback: /;
const PLAN_FILE = /opencode[\\/]plans?[\\/][^\\/]+\.md$/;
const LISTS_FOLDER = /^Read directory |<\/path>\n<type>directory</;
const stripContextTags = createTagRemover("system-reminder");

function extractCommandFacts(state: JsonObject, call: string): Fact[] {
  const [command, error] = [asText(asObject(state.input).command), asText(state.error)];
  const found = facts.commandFacts(command, call);
  if (found.length === 0) return [];
  if (/The user (?:rejected|declined|has specified a rule)|^Tool execution (?:aborted|interrupted)/.test(error))
    return [...found, ...facts.cancelFacts(call)];
  const hasFailed = Boolean(asObject(state.metadata).exit || error);
  const output = error || asText(state.output).replace(/\nExited with code -?\d+$/, "");
  return hasFailed || (state.status === "completed" && facts.mayCommit(command))
    ? [...found, ...facts.resultFacts(output, hasFailed, call)]
    : found;
}

function extractFacts({ tool, state: rawState }: JsonObject, call: string): Fact[] {
  const state = asObject(rawState);
  if (tool === "bash" || tool === "shell") return extractCommandFacts(state, call);
  if (state.status !== "completed") return [];
  const { filePath, path: file = filePath, content, patchText, todos } = asObject(state.input);
  if (tool === "todowrite") return facts.taskListFacts(todos, "content", call);
  if (tool === "read") return LISTS_FOLDER.test(asText(state.output).slice(0, 1000)) ? [] : facts.readFacts(file, call);
  if (tool === "patch" || tool === "apply_patch") return facts.patchFacts(patchText, call);
  if (tool !== "edit" && tool !== "multiedit" && tool !== "write") return openFacts(tool, state.input, call);
  return PLAN_FILE.test(asText(file)) ? facts.planFacts(content, call) : facts.editFacts(file, call);
}

function extractAnswers({ tool, state }: JsonObject): Pick<RawTurn, "text" | "question">[] {
  const { input, metadata } = asObject(state);
  const { answers } = asObject(metadata);
  if (tool !== "question" || !Array.isArray(answers)) return [];
  return asObjects(asObject(input).questions).map(({ question }, i) => ({
    text: extractTexts(answers[i]).join(", "),
    question: asText(question),
  }));
}

/** `opencode run` puts quotes around a prompt that has spaces. */
export function isQuotedPrompt(prompt: string): boolean {
  const inner = prompt.slice(1, -1);
  return prompt === `"${inner}"` && inner.includes(" ") && !/(?<!\\)"/.test(inner);
}

export function extractTurns(id: string, { info, parts }: Message): RawTurn[] {
  const at = asTime(asObject(info.time).created);
  const prose = parts.filter((part) => part.type === "text" && !part.synthetic && !part.ignored);
  const text = prose.map((part) => asText(part.text)).join("\n");
  if (info.role === "user") {
    const prompt = stripContextTags(text).trim();
    return [
      {
        uuid: id,
        role: "user",
        text: isQuotedPrompt(prompt) ? prompt.slice(1, -1).replaceAll('\\"', '"') : prompt,
        at,
        facts: recallFacts(extractTexts(parts.filter((part) => part.synthetic))),
      },
    ];
  }
  if (info.role !== "assistant" || info.summary === true) return [];
  const found = parts.flatMap((part, i) => extractFacts(part, `${id}:${i}`));
  // The plan agent also answers plain questions, so only a final reply with numbered steps counts as a plan.
  const isPlan = (info.agent ?? info.mode) === "plan" && info.finish === "stop" && /^[#* ]{0,8}2[.)] /m.test(text);
  const errors = parts.map((part) => asText(asObject(part.state).error)).filter((error) => REFUSAL.test(error));
  const refusal = errors.map((error) => error.replace(REFUSAL, "")).join("\n");
  return [
    { uuid: id, role: "assistant", text, at, facts: isPlan ? [...found, ...facts.planFacts(text)] : found },
    ...endOfCalls(found, asTime(asObject(info.time).completed)),
    ...parts
      .flatMap(extractAnswers)
      .map((answer, i): RawTurn => ({ uuid: `${id}:answer:${i}`, role: "user", at, ...answer })),
    { uuid: `${id}:refusal`, role: "user", text: refusal, at, refusal: true },
  ];
}
