import { valueAt } from "../../system/files.ts";
import { readFileLines } from "../../system/json-lines.ts";
import type { LostContext } from "../hooks.ts";
import { extractTexts, parseRecord, pickStrings } from "../reading/values.ts";

/**
 * Reads the rewinds and removals that come after the offset `since`. What survives them ends with the last reply before
 * the first message that is gone. Only a compaction removes replies or the first prompt without a rewind.
 */
export function findLostContext(transcript: string, since: number): LostContext {
  const keptWithout = new Map<unknown, number>();
  const replies = new Set<unknown>();
  const lost = { bytesKept: Number.POSITIVE_INFINITY, isCompaction: false };
  let [offset, lastReply] = [0, 0];
  for (const { bytes: line } of readFileLines(transcript)) {
    const { id, type, content, $rewindTo, $patch } = parseRecord(line.toString()) ?? {};
    const removed = pickStrings(valueAt($patch, "removeIds"));
    offset += line.length + 1;
    if (offset > since) {
      for (const gone of pickStrings($rewindTo, removed))
        lost.bytesKept = Math.min(lost.bytesKept, keptWithout.get(gone) ?? 0);
      lost.isCompaction ||= removed.some((gone) => replies.has(gone) || !keptWithout.get(gone));
    }
    if ($rewindTo) lastReply = Math.min(lastReply, keptWithout.get($rewindTo) ?? 0);
    if (!id || keptWithout.has(id)) continue;
    // Gemini CLI also removes its notices and its description of the session, which takes nothing of ours away.
    const isTurn = type === "gemini" || (type === "user" && !extractTexts(content)[0]?.startsWith("<session_context>"));
    keptWithout.set(id, isTurn ? lastReply : Number.POSITIVE_INFINITY);
    if (type !== "gemini") continue;
    replies.add(id);
    lastReply = offset;
  }
  return lost;
}
