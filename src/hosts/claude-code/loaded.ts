// What a past session really loaded and was handed, as its transcript records it.
import { maskSecrets } from "../../secrets/index.ts";
import type { JsonObject } from "../../system/files.ts";
import { transcriptLines } from "../reading/log.ts";
import { asObject, asObjects, asText, asTime, parseRecord, textsOf } from "../reading/values.ts";

export interface SessionFile {
  path: string;
  scope: "managed" | "user" | "project" | "local" | "auto";
  when: "start" | "touch";
  content: string;
  truncated?: true;
  at: string;
}

export interface HookContext {
  /** Such as `SessionStart`. */
  event: string;
  text: string;
  at: string;
}

/** In the order that the model got it, with secrets masked. A file that loaded again unchanged is given once. */
export interface SessionContext {
  files: SessionFile[];
  hooks: HookContext[];
  /** False if the transcript has no record of the files at the start: none loaded, or the release wrote none down. */
  startRecorded: boolean;
}

const SCOPES = ["managed", "user", "local"] as const;
const CUT_NOTICE = /\n\n> WARNING: [^\n]*$/;
/** A nested AGENTS.md arrives as if from a hook. */
const NESTED_FILE = /^Contents of (.+?):\n\n/;
/** The events at which a hook's plain output reaches the model. */
const SPEAKING_EVENTS = ["SessionStart", "UserPromptSubmit"];

function fileOf({ path, type, content }: JsonObject, when: SessionFile["when"], at: string): SessionFile {
  const scope =
    type === "AutoMem" ? "auto" : (SCOPES.find((known) => known === asText(type).toLowerCase()) ?? "project");
  const file: SessionFile = { path: asText(path), scope, when, content: asText(content), at };
  const isCut = scope === "auto" && CUT_NOTICE.test(file.content);
  return isCut ? { ...file, content: file.content.replace(CUT_NOTICE, ""), truncated: true } : file;
}

function itemsOf(attachment: JsonObject, at: string): (SessionFile | HookContext)[] {
  const { type, files, content } = attachment;
  const event = asText(attachment.hookEvent);
  if (type === "instructions") return asObjects(files).map((file) => fileOf(file, "start", at));
  if (type === "nested_memory") return [fileOf(asObject(content), "touch", at)];
  if (type !== "hook_additional_context" && !(type === "hook_success" && SPEAKING_EVENTS.includes(event))) return [];
  return textsOf(content).map((text) => {
    const [lead, path] = (!SPEAKING_EVENTS.includes(event) && NESTED_FILE.exec(text)) || [];
    return lead ? fileOf({ path, content: text.slice(lead.length) }, "touch", at) : { event, text, at };
  });
}

export async function readSessionContext(transcriptPath: string): Promise<SessionContext> {
  const files = new Map<string, SessionFile>();
  const hooks: HookContext[] = [];
  for (const bytes of transcriptLines(transcriptPath)) {
    const record = bytes.includes('"attachment"') ? parseRecord(bytes.toString()) : undefined;
    for (const item of itemsOf(asObject(record?.attachment), asTime(record?.timestamp))) {
      if ("event" in item) hooks.push({ ...item, text: await maskSecrets(item.text) });
      else if (!files.has(item.path + item.content)) {
        files.set(item.path + item.content, { ...item, content: await maskSecrets(item.content) });
      }
    }
  }
  const loaded = [...files.values()];
  return { files: loaded, hooks, startRecorded: loaded.some(({ when }) => when === "start") };
}
