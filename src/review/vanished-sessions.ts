import type { Session } from "../transcripts/describe-session.ts";
import { itemId, type QueuedItem } from "./item.ts";

export const vanishedSessionItem = ({ sessionId, host, title, path }: Session): QueuedItem => ({
  item: {
    id: itemId("erase", sessionId),
    kind: "erase",
    title: `Erase session ${sessionId} from the archive. This cannot be undone.`,
    reason: `Its transcript was deleted before ${host} was due to clean it up, so it is hidden from agents. Reject this to keep the session and let agents find it again.`,
    path,
    evidence: [title],
  },
  notes: [],
  target: sessionId,
});
