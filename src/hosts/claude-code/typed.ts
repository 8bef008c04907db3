// Claude Code stores much under the user's role that the user never wrote.
import type { JsonObject } from "../../system/files.ts";
import { ran } from "../reading/turns.ts";
import { asObject, blockRemover, textsOf } from "../reading/values.ts";

export const withoutContext = blockRemover(
  "system-reminder",
  "ide_opened_file",
  "ide_selection",
  "ide_diagnostics",
  "user-prompt-submit-hook",
  "session-start-hook",
);

const GENERATED = new RegExp(
  `^(?:${[
    "<(?:command-|local-command-|bash-|task-notification|teammate-message|cross-session-message|agent-(?:message|notification))",
    "<(?:tick|scheduled-task|fork-boilerplate|persisted-output|[a-z-]{1,30}-hook)[ >]",
    "\\[(?:Request interrupted by user|Image: (?:source|original))",
    "Caveat: The messages below",
    "This session is being continued from",
    "Operation stopped by hook:",
    "\\w{1,30} hook feedback:",
    "Base directory for this skill:",
    "Another Claude session sent",
    "Unknown (?:slash command|skill): ",
  ].join("|")})`,
);

const REFUSAL =
  /^(?:The user doesn't want to|Permission for this tool use was denied)[^\n]{0,400}?(?:the user said:|reason for the rejection:)\s/;

/** Whether a prompt, sent or queued, is marked as coming from something other than the person. */
export const isMachineMade = (prompt: JsonObject): boolean =>
  Boolean(prompt.isMeta || prompt.isCompactSummary || prompt.isVisibleInTranscriptOnly) ||
  (asObject(prompt.origin).kind ?? "human") !== "human" ||
  (prompt.commandMode ?? "prompt") !== "prompt";

export const typedText = (content: unknown): string =>
  textsOf(content)
    .map((text) => withoutContext(text).trim())
    .filter((text) => text && !GENERATED.test(text))
    .map((text) => /^<user-memory-input>([\s\S]*)<\/user-memory-input>$/.exec(text)?.[1] ?? text)
    .join("\n");

const inside = (text: string, tag: string): string =>
  text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0]?.trim() ?? "";

/** A `!` shell command, or a slash command with arguments: worth finding, though neither is a prompt. */
export function typedCommands(content: unknown): string[] {
  const [text = ""] = textsOf(content);
  if (text.startsWith("<bash-input>")) return ran(inside(text, "bash-input"));
  if (!text.startsWith("<command-")) return [];
  const [name, args] = [inside(text, "command-name"), inside(text, "command-args")];
  return args && !name.includes("carryover") ? [`${name} ${args}`] : [];
}

/** What the person typed while refusing a tool call, which is stored inside the call's result. */
export function refusalWords(result: string): string {
  const lead = REFUSAL.exec(result)?.[0];
  return (lead && result.slice(lead.length).split("\n\nNote: The user's next message", 1)[0]) ?? "";
}
