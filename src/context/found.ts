// What a search or a read found, worded for a model.

import { wrapInjected } from "../hosts/own-output.ts";
import type { Turn } from "../hosts/transcript.ts";
import type { Note } from "../notes/format.ts";
import type { Hit } from "../search/search.ts";
import type { Conversation } from "../search/sessions.ts";
import { dated, QUOTED_NOTICE, quoted } from "./recalled.ts";

const STRETCH_CHARS = 12_000;
const TURNS_BEFORE = 2;

const material = (parts: string[]): string => wrapInjected([QUOTED_NOTICE, ...parts].join("\n\n"));

const noteHeading = ({ name, type, modified }: Note): string =>
  `Note "${name}" (${type ?? "no type"}; saved ${dated(modified)})`;

const sessionHeading = ({ sessionId, host, at }: Omit<Conversation, "turns">): string =>
  `Session ${sessionId} (${host}; ${dated(at)})`;

const turnText = ({ uuid, role, text, actions = [] }: Pick<Turn, "uuid" | "role" | "text" | "actions">): string =>
  `${role}, turn ${uuid}:\n${quoted([text, ...actions].join("\n"))}`;

export function hitsText(hits: Hit[], problems: string[] = []): string {
  const found = hits.map((hit) =>
    hit.kind === "note"
      ? `${noteHeading(hit)}:\n${quoted(hit.excerpt)}`
      : [sessionHeading(hit), ...hit.passages.map(turnText)].join("\n"),
  );
  return [found.length > 0 ? material(found) : "Nothing matches. Try other words.", ...problems.slice(0, 5)].join(
    "\n\n",
  );
}

export const noteText = (note: Note, body: string): string =>
  material([`${noteHeading(note)}: ${note.description}\n${quoted(body)}`]);

/** From a little before the turn at `index`, for as long as there is room. */
export function stretchText({ turns, ...session }: Conversation, index: number): string {
  const size = (i: number): number => turnText(turns[i] as Turn).length;
  let [start, end, room] = [index, index, STRETCH_CHARS];
  while (start > Math.max(0, index - TURNS_BEFORE) && size(start - 1) < STRETCH_CHARS / 8) room -= size(--start);
  // The turn that was asked for always comes, however long it is.
  for (; end < turns.length && (end <= index || size(end) <= room); end++) room -= size(end);
  const next = turns[end] ? `It goes on at turn ${turns[end]?.uuid}.` : "That is its end.";
  return material([sessionHeading(session), ...turns.slice(start, end).map(turnText), next]);
}
