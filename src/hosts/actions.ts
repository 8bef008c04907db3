import type { Turn } from "./transcript.ts";

/** Adds actions to `turn` in place. `typed` has the positions in `actions` of those that the user typed. */
export function appendActions(turn: Turn, actions: string[], typed: number[]): Turn {
  const before = turn.actions ?? [];
  if (actions.length > 0) turn.actions = [...before, ...actions];
  if (typed.length > 0) turn.typed = [...(turn.typed ?? []), ...typed.map((i) => before.length + i)];
  return turn;
}
