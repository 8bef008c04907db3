// A prompt that is typed while the agent works is queued, and may then be absorbed into the running turn. Usually an
// attachment repeats it, just before or after. Where none does, only the queue's own records have its words.
import type { JsonObject } from "../../system/files.ts";
import type { RecordPlace } from "../reading/log.ts";
import { asObject, hashOf, textsOf } from "../reading/values.ts";

const MAX_QUEUED = 32;
const LOOK_AHEAD = 64;
/** The queue also carries notices from tasks, channels and other sessions, each inside a tag. */
const NOTICE = /^\s*<([\w-]{1,40})[ >][\s\S]*<\/\1>\s*$/;

export interface QueueState {
  /** The waiting prompts, oldest first. The cursor holds no text, so each is known by its offset and a hash. */
  queued?: { offset: number; hash: number; isAttached?: true }[];
  /** Hashes of prompts that were taken from the queue's records, in case an attachment comes after all. */
  absorbed?: number[];
}

const hashOfPrompt = (content: unknown): number => hashOf(textsOf(content).join("\n").trim());

function attachedHash({ attachment }: JsonObject): number | undefined {
  const { type, prompt } = asObject(attachment);
  return type === "queued_command" ? hashOfPrompt(prompt) : undefined;
}

function isRepeatedAhead(hash: number, place: RecordPlace): boolean {
  let seen = 0;
  for (const record of place.recordsFrom(place.offset)) {
    if (record.type === "assistant" || ++seen > LOOK_AHEAD) break;
    const isUser = record.type === "user" && hashOfPrompt(asObject(record.message).content) === hash;
    if (isUser || attachedHash(record) === hash) return true;
  }
  return false;
}

/** Follows a `queue-operation` record. Returns the content of a prompt that no other record has. */
export function absorbedPrompt(record: JsonObject, state: QueueState, place: RecordPlace): unknown {
  const { operation, reason, content } = record;
  const queued = state.queued ?? [];
  const named = content ? hashOfPrompt(content) : undefined;
  if (operation === "enqueue") {
    state.queued = [...queued, { offset: place.offset, hash: named ?? 0 }].slice(-MAX_QUEUED);
    state.absorbed = state.absorbed?.filter((hash) => hash !== named);
    return undefined;
  }
  const taken = queued.find(({ hash }) => named === undefined || hash === named);
  state.queued = operation === "popAll" ? [] : queued.filter((one) => one !== taken);
  const hash = named ?? taken?.hash;
  if (reason !== "absorbed_mid_turn" || !hash || taken?.isAttached || isRepeatedAhead(hash, place)) return undefined;
  const [enqueued] = content || !taken ? [record] : place.recordsFrom(taken.offset);
  if (NOTICE.test(textsOf(enqueued?.content).join("\n"))) return undefined;
  state.absorbed = [...(state.absorbed ?? []), hash].slice(-MAX_QUEUED);
  return enqueued?.content;
}

/** Follows a `queued_command` attachment. Returns false if its prompt was taken from the queue's records already. */
export function isNewlyAttached(record: JsonObject, state: QueueState): boolean {
  const hash = attachedHash(record);
  const at = state.absorbed?.indexOf(hash ?? 0) ?? -1;
  if (at >= 0) state.absorbed?.splice(at, 1);
  const waiting = state.queued?.find((one) => one.hash === hash && !one.isAttached);
  if (waiting) waiting.isAttached = true;
  return at < 0;
}
