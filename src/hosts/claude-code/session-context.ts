// Reads from a transcript which instruction files and hook output a past session really received.
import { maskSecrets } from "../../secrets/index.ts";
import type { JsonObject } from "../../system/files.ts";
import { readFileLines } from "../../system/json-lines.ts";
import { asObject, asObjects, asText, asTime, extractTexts, parseRecord } from "../reading/values.ts";

export interface SessionFile {
  path: string;
  scope: "managed" | "user" | "project" | "local" | "auto";
  when: "start" | "touch";
  content: string;
  truncated?: true;
  at: string;
}

export interface HookContext {
  /** The hook's event, such as `SessionStart`. */
  event: string;
  text: string;
  at: string;
}

/** Items are in the order that the model got them, with secrets masked. An unchanged file appears only once. */
export interface SessionContext {
  files: SessionFile[];
  hooks: HookContext[];
  /** False if the transcript records no files at the start: none loaded, or that release did not record them. */
  startRecorded: boolean;
}

const SCOPES = ["managed", "user", "local"] as const;
const TRUNCATION_NOTICE = /\n\n> WARNING: [^\n]*$/;
/** Claude Code records a nested AGENTS.md as hook output that starts with this line. */
const NESTED_FILE = /^Contents of (.+?):\n\n/;
/** The events at which a hook's plain output reaches the model. */
const PLAIN_OUTPUT_EVENTS = ["SessionStart", "UserPromptSubmit"];

function toSessionFile({ path, type, content }: JsonObject, when: SessionFile["when"], at: string): SessionFile {
  const scope =
    type === "AutoMem" ? "auto" : (SCOPES.find((known) => known === asText(type).toLowerCase()) ?? "project");
  const file: SessionFile = { path: asText(path), scope, when, content: asText(content), at };
  const isTruncated = scope === "auto" && TRUNCATION_NOTICE.test(file.content);
  return isTruncated ? { ...file, content: file.content.replace(TRUNCATION_NOTICE, ""), truncated: true } : file;
}

function parseAttachment(attachment: JsonObject, at: string): (SessionFile | HookContext)[] {
  const { type, files, content } = attachment;
  const event = asText(attachment.hookEvent);
  if (type === "instructions") return asObjects(files).map((file) => toSessionFile(file, "start", at));
  if (type === "nested_memory") return [toSessionFile(asObject(content), "touch", at)];
  if (type !== "hook_additional_context" && !(type === "hook_success" && PLAIN_OUTPUT_EVENTS.includes(event)))
    return [];
  return extractTexts(content).map((text) => {
    const [prefix, path] = (!PLAIN_OUTPUT_EVENTS.includes(event) && NESTED_FILE.exec(text)) || [];
    return prefix ? toSessionFile({ path, content: text.slice(prefix.length) }, "touch", at) : { event, text, at };
  });
}

export async function readSessionContext(transcriptPath: string): Promise<SessionContext> {
  const files = new Map<string, SessionFile>();
  const hooks: HookContext[] = [];
  for (const { bytes } of readFileLines(transcriptPath)) {
    const record = bytes.includes('"attachment"') ? parseRecord(bytes.toString()) : undefined;
    for (const item of parseAttachment(asObject(record?.attachment), asTime(record?.timestamp))) {
      if ("event" in item) hooks.push({ ...item, text: await maskSecrets(item.text) });
      else if (!files.has(item.path + item.content)) {
        files.set(item.path + item.content, { ...item, content: await maskSecrets(item.content) });
      }
    }
  }
  const loaded = [...files.values()];
  return { files: loaded, hooks, startRecorded: loaded.some(({ when }) => when === "start") };
}
