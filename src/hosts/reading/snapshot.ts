// Reads a conversation that its host changes in place: rows of a database, or a file that it rewrites.
import type { SessionHead, TurnBatch } from "../transcript.ts";
import { cleanHead, cleanTurns, type RawTurn } from "./turns.ts";
import { hashText } from "./values.ts";

export interface StoredMessage {
  /** Changes whenever the message does. */
  stamp: string;
  load(): RawTurn[];
}

const BATCH_MESSAGES = 200;

const hashStamps = (messages: StoredMessage[], seed = 1): number =>
  messages.reduce((hash, { stamp }) => hashText(stamp, hash), seed);

/** Loads only the messages after the cursor, unless one before it has changed. */
export async function* readSnapshot(
  found: SessionHead,
  messages: StoredMessage[],
  saved: string | undefined,
): AsyncGenerator<TurnBatch> {
  const head = await cleanHead(found);
  let done = Number.parseInt(saved ?? "", 10) || 0;
  let hash = hashStamps(messages.slice(0, done));
  let restart = saved !== undefined && saved !== `${done}:${hash}`;
  if (restart) [done, hash] = [0, hashStamps([])];
  do {
    const next = messages.slice(done, done + BATCH_MESSAGES);
    [done, hash] = [done + next.length, hashStamps(next, hash)];
    const rawTurns = next.flatMap((message) => message.load());
    for (const turn of rawTurns) {
      turn.at ||= head.at;
      if (head.subagent) turn.subagent = true;
    }
    yield { head, turns: await cleanTurns(rawTurns), ...(restart && { restart }), cursor: `${done}:${hash}` };
    restart = false;
  } while (done < messages.length);
}
