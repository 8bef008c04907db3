// A prompt that is typed while the agent works is queued, and may then be absorbed into the running turn. Usually an
// attachment record repeats it just before or after that. Otherwise, its text is only in the queue's own records.
import type { JsonObject } from "../../system/files.ts";
import type { RecordPosition } from "../reading/log.ts";
import { asObject, extractTexts, hashText } from "../reading/values.ts";

const MAX_QUEUED = 32;
const LOOK_AHEAD = 64;
/** The queue also carries notices from tasks, channels and other sessions, each inside a tag. */
const NOTICE = /^\s*<([\w-]{1,40})[ >][\s\S]*<\/\1>\s*$/;

export interface QueueState {
  /** The waiting prompts, oldest first. This state is saved and must contain no text, so it has offsets and hashes. */
  queued?: { offset: number; hash: number; isAttached?: true }[];
  /** Hashes of the prompts that were read from the queue's records, in case an attachment repeats one later. */
  absorbed?: number[];
}

const hashPrompt = (content: unknown): number => hashText(extractTexts(content).join("\n").trim());

function hashAttachedPrompt({ attachment }: JsonObject): number | undefined {
  const { type, prompt } = asObject(attachment);
  return type === "queued_command" ? hashPrompt(prompt) : undefined;
}

function isRepeatedAhead(hash: number, position: RecordPosition): boolean {
  let seen = 0;
  for (const record of position.recordsFrom(position.offset)) {
    if (record.type === "assistant" || ++seen > LOOK_AHEAD) break;
    const isUser = record.type === "user" && hashPrompt(asObject(record.message).content) === hash;
    if (isUser || hashAttachedPrompt(record) === hash) return true;
  }
  return false;
}

/** Processes a `queue-operation` record. Returns the content of a prompt that appears in no other record. */
export function trackQueueOperation(record: JsonObject, state: QueueState, position: RecordPosition): unknown {
  const { operation, reason, content } = record;
  const queued = state.queued ?? [];
  const contentHash = content ? hashPrompt(content) : undefined;
  if (operation === "enqueue") {
    state.queued = [...queued, { offset: position.offset, hash: contentHash ?? 0 }].slice(-MAX_QUEUED);
    state.absorbed = state.absorbed?.filter((hash) => hash !== contentHash);
    return undefined;
  }
  const dequeued = queued.find(({ hash }) => contentHash === undefined || hash === contentHash);
  state.queued = operation === "popAll" ? [] : queued.filter((one) => one !== dequeued);
  const hash = contentHash ?? dequeued?.hash;
  if (reason !== "absorbed_mid_turn" || !hash || dequeued?.isAttached || isRepeatedAhead(hash, position))
    return undefined;
  const [enqueued] = content || !dequeued ? [record] : position.recordsFrom(dequeued.offset);
  if (NOTICE.test(extractTexts(enqueued?.content).join("\n"))) return undefined;
  state.absorbed = [...(state.absorbed ?? []), hash].slice(-MAX_QUEUED);
  return enqueued?.content;
}

/** Processes a `queued_command` attachment. Returns false if its prompt was already read from the queue's records. */
export function trackQueuedAttachment(record: JsonObject, state: QueueState): boolean {
  const hash = hashAttachedPrompt(record);
  const at = state.absorbed?.indexOf(hash ?? 0) ?? -1;
  if (at >= 0) state.absorbed?.splice(at, 1);
  const waiting = state.queued?.find((one) => one.hash === hash && !one.isAttached);
  if (waiting) waiting.isAttached = true;
  return at < 0;
}
