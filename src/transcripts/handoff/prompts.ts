// Picks the user's messages out of a session, with what is needed to understand them.
import { splitContinued } from "../../hosts/injected-text.ts";
import type { Turn } from "../../hosts/transcript.ts";

/** Matches the hosts' own slash commands, whose arguments ask for no work. */
const BUILT_IN =
  /^\/(?:model|effort|fast|resume|rename|plugins?|mcp|config|theme|login|export|add-dir|context|output-style) /;

export interface Prompt extends Turn {
  /** The agent's message that came just before it. */
  repliesTo?: string;
  /** It is the first of a session that continues another. */
  opensSession?: true;
  /** The session whose brief it came with. Its text may then be empty. */
  continues?: string;
}

export function findPrompts(all: Turn[]): Prompt[] {
  const turns = all.filter(({ role, subagent }) => role === "user" || !subagent);
  return turns.flatMap((turn, i): Prompt[] => {
    if (turn.role !== "user") {
      // A slash command is stored as an action, but its arguments may be the whole request.
      const commands = turn.actions?.filter((action) => action.startsWith("/") && !BUILT_IN.test(action)) ?? [];
      return commands.map((text) => ({ uuid: turn.uuid, role: "user", at: turn.at, text }));
    }
    const { text, sessionId: continues } = splitContinued(turn.text);
    const before = turns[i - 1];
    const isReply = before?.role === "assistant" && !turn.question && !turn.refusal;
    return [{ ...turn, text, continues, repliesTo: isReply ? before.text : undefined }];
  });
}
