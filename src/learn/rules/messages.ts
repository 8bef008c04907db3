// Reads the user's messages in past sessions. The slow part depends on one session only, so it is cached for each.
import { fingerprint } from "../../changes/fingerprint.ts";
import type { Turn } from "../../hosts/transcript.ts";
import { cachedFact } from "../../notes/facts/cache.ts";
import type { Pass } from "../../transcripts/indexing/pass.ts";
import type { Source } from "../../transcripts/source.ts";
import { findRequests, type Request } from "./habits.ts";
import { findInstructions, type Origin, type Wording } from "./statements.ts";
import { isOwnMessage, readTypedLines, selectTyped, type TypedLines } from "./typed-text.ts";

export interface PastSession {
  source: Source;
  project: string | null;
}

export interface TypedMessage extends Origin {
  lines: TypedLines;
  instructions: Wording[];
  requests: Request[];
}

function readOwnTurns({ index }: Pass, source: Source): Turn[] {
  const { subagent, traits } = index.details(source);
  return subagent || traits?.scripted ? [] : index.passages(source, { prominent: true }).filter(isOwnMessage);
}

function analyseTurn({ uuid, at, text }: Turn): Omit<TypedMessage, "sessionId" | "project"> {
  const lines = readTypedLines(text);
  return {
    uuid,
    time: Date.parse(at) || 0,
    lines,
    instructions: findInstructions(lines),
    requests: findRequests(lines),
  };
}

/** Returns a text that changes whenever `readTypedMessages` would. It stays the same while only an agent is working. */
export function identifyMessages(pass: Pass, sessions: PastSession[]): string {
  const hashes = sessions.map((session) => {
    const hash = cachedFact(session, "own-turns", () => {
      const turns = readOwnTurns(pass, session.source);
      return turns.length > 0 ? fingerprint(JSON.stringify([session.source.session, turns])) : "";
    });
    return hash && `${hash} ${session.project}\0`;
  });
  return hashes.join("");
}

/** Returns what the user typed in these sessions, oldest first. */
export function readTypedMessages(pass: Pass, sessions: PastSession[]): TypedMessage[] {
  const all = sessions.flatMap((session) => {
    const { source, project } = session;
    const messages = cachedFact(session, "messages", () => readOwnTurns(pass, source).map(analyseTurn));
    return messages.map((message) => ({ sessionId: source.session, project, ...message }));
  });
  return selectTyped(all);
}
