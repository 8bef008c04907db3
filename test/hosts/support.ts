import { HOSTS } from "../../src/hosts/index.ts";

/** Reads a transcript to its end: `{ head, turns, cursor, restart }`. */
export async function readAll(transcript, from = undefined) {
  const all = { turns: [], restart: false };
  for await (const { head, turns, cursor, restart = false } of HOSTS[transcript.host].read(transcript, from)) {
    Object.assign(all, { head, cursor, restart: all.restart || restart, turns: all.turns.concat(turns) });
  }
  return all;
}

export const readOnly = (box, host, from = undefined) => readAll(HOSTS[host].list(box.workspace())[0], from);

/** Returns one line for each turn's text and for each action. */
export const told = ({ turns }) =>
  turns.flatMap(({ role, text, actions = [] }) => [...(text ? [`${role}: ${text}`] : []), ...actions]);

export const jsonLines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
