// The sentences of a session that may be instructions.
import type { Turn } from "../../hosts/transcript.ts";
import { announcesChange, FORCE, forceOf, isOneOff, sidesOf } from "./cues.ts";
import { typedSentences } from "./prose.ts";
import { topicsOf } from "./vocabulary.ts";

export interface PastSession {
  sessionId: string;
  project: string | null;
  turns: Turn[];
}

/** What a text is for, and what it is against. */
export interface Stance {
  wanted: Set<string>;
  unwanted: Set<string>;
}

export interface Statement extends Stance {
  sessionId: string;
  project: string | null;
  uuid: string;
  time: number;
  sentence: string;
  /** The line that holds the sentence. */
  line: string;
  force: number;
  /** It says that things are different from now on. */
  isChange: boolean;
  /** Its topics, and more faintly those of the words around it. */
  topics: Map<string, number>;
}

/** How much the sentences beside it, and the agent's words before and after, say of what a sentence is about. */
const [BESIDE, AGENT] = [0.6, 0.45];
const AGENT_CHARS = 120;
/** A longer message with no cue in it is a task, not a remark on the agent's work. */
const LONGEST_REMARK = 160;

export function stanceOf(sentence: string): Stance {
  const [wanted = [], unwanted = []] = sidesOf(sentence).map(topicsOf);
  return { wanted: new Set(wanted), unwanted: new Set(unwanted) };
}

/** What the agent had just done, and how it first answered: it tends to name what a terse correction only points at. */
function agentWords(before: Turn | undefined, after: Turn | undefined): string {
  const [done, answer] = [before, after].map((turn) => (turn?.role === "assistant" ? turn.text : ""));
  return `${done?.slice(-AGENT_CHARS)} ${answer?.slice(0, AGENT_CHARS)}`;
}

export function statementsOf({ sessionId, project, turns }: PastSession): Statement[] {
  return turns.flatMap(({ role, text, uuid, at, refusal }, i) => {
    if (role !== "user") return [];
    const mayRemark = i > 0 && text.length <= LONGEST_REMARK;
    return typedSentences(text).flatMap((sentences) =>
      sentences.flatMap((sentence, n): Statement[] => {
        const line = sentences.join(" ");
        const beside = `${sentences[n - 1] ?? ""} ${sentences[n + 1] ?? ""}`;
        let force = forceOf(sentence);
        if (force === FORCE.remark && refusal) force = FORCE.correction;
        if (force === FORCE.none || (force === FORCE.remark && !mayRemark)) return [];
        if (
          force < FORCE.standing
            ? isOneOff(`${sentence} ${beside}`)
            : isOneOff(sentence) && !/always|never/i.test(sentence)
        )
          return [];
        const weighted = (words: string, weight: number) => topicsOf(words).map((topic) => [topic, weight] as const);
        const topics = new Map([
          ...weighted(text.length <= LONGEST_REMARK ? agentWords(turns[i - 1], turns[i + 1]) : "", AGENT),
          ...weighted(beside, text.length <= LONGEST_REMARK ? BESIDE : 0.2),
          ...weighted(sentence, 1),
        ]);
        const isChange = announcesChange(`${sentences[n - 1] ?? ""} ${sentence}`);
        return [
          {
            sessionId,
            project,
            uuid,
            time: Date.parse(at) || 0,
            sentence,
            line,
            force,
            isChange,
            topics,
            ...stanceOf(sentence),
          },
        ];
      }),
    );
  });
}
