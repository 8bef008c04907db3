// Adds a transcript's turns to those that are archived already, so that none is lost and none is duplicated.
// An action is a line that records a tool call, such as a command that ran or a file that was edited.
// Ids alone cannot tell which turns are known. Some hosts use file offsets as ids, some messages grow in place, and
// a reader joins actions to the turn before them only when it sees both in one batch. So a turn with text is matched by
// its text together with its id or its time, and an action is matched among the actions that follow the same text.
import { appendActions } from "../../hosts/actions.ts";
import type { Turn } from "../../hosts/transcript.ts";
import { MASK } from "../../secrets/index.ts";
import { groupBy } from "../../system/collections.ts";

/** A turn with text, and the turns after it that have only actions. The first group has no text. */
interface Group {
  turns: Turn[];
  unmatchedActions: string[];
  isMatched?: true;
  /** New groups that the transcript has just before this one. */
  before: Group[];
}

/** Where a merge stopped. There is no position once every archived turn has been found in the transcript. */
export interface MergePosition {
  group: number;
  unmatchedActions: string[];
  /** How many archived texts and actions have not been found in the transcript. */
  missing: number;
}

const newGroup = (...turns: Turn[]): Group => ({ turns, unmatchedActions: [], before: [] });
/** When an id is already in use, `add` appends `~` and a number to it. This returns the original id. */
const hostId = ({ uuid }: Turn): string => uuid.replace(/~\d+$/, "");
const matchKeys = (turn: Turn): string[] => [
  `id ${hostId(turn)} ${turn.text}`,
  `time ${turn.at} ${turn.role} ${turn.text}`,
  `message ${hostId(turn)} ${turn.at} ${turn.role}`,
];

/** Whether two texts could be the same text, masked by different versions of the rules for secrets. */
export function differOnlyInMasking(a: string, b: string): boolean {
  if (!a.includes(MASK) && !b.includes(MASK)) return false;
  const [partsA, partsB] = [a.split(MASK), b.split(MASK)];
  const [startA = "", endA = "", startB = "", endB = ""] = [partsA[0], partsA.at(-1), partsB[0], partsB.at(-1)];
  const isClipped = a.endsWith("…") || b.endsWith("…");
  return (a.startsWith(startB) || b.startsWith(startA)) && (isClipped || a.endsWith(endB) || b.endsWith(endA));
}

/** The first release kept only the start of a failure, and dropped the here-document of some commit commands. */
function isSameAction(old: string, action: string): boolean {
  if (old.startsWith("failed: ") && action.startsWith(`${old} `)) return true;
  const document = old.startsWith("$ ") ? old.indexOf("<<") : -1;
  const gainedText =
    document > 0 &&
    !old.includes("git commit") &&
    action.includes(" commit ") &&
    action.startsWith(old.slice(0, document + 2));
  return gainedText || differOnlyInMasking(old, action);
}

/** Chooses between two versions of one message. Returns undefined if they are different messages. */
function chooseText(old: Turn, { text }: Turn): string | undefined {
  if (old.role === "assistant" && old.text.startsWith(text)) return old.text;
  return (old.role === "assistant" && text.startsWith(old.text)) || differOnlyInMasking(old.text, text)
    ? text
    : undefined;
}

export class TurnMerger {
  /** How much text the merge has added. */
  addedChars = 0;
  private readonly groups = [newGroup()];
  private readonly byKey: Map<string, { group: Group }[]>;
  private readonly ids: Set<string>;
  /** New groups since the last match. */
  private added: Group[] = [];
  private current: Group;
  /** The archived group that was matched last. A new turn may have come between it and its later actions. */
  private lastMatched: Group;
  private missing = 0;

  constructor(archived: Turn[], position?: MergePosition) {
    for (const turn of archived) {
      if (turn.text) this.groups.push(newGroup());
      const group = this.groups.at(-1) as Group;
      group.turns.push(turn);
      group.unmatchedActions.push(...(turn.actions ?? []));
      this.missing += Number(turn.text !== "") + (turn.actions?.length ?? 0);
    }
    const latestFirst = this.groups.slice(1).reverse();
    const keyed = latestFirst.flatMap((group) => matchKeys(group.turns[0] as Turn).map((key) => ({ key, group })));
    this.byKey = groupBy(keyed, ({ key }) => key);
    this.ids = new Set(archived.map(({ uuid }) => uuid));
    this.current = this.groups[position?.group ?? 0] ?? (this.groups[0] as Group);
    this.lastMatched = this.current;
    if (!position) return;
    this.missing = position.missing;
    Object.assign(this.current, { isMatched: true, unmatchedActions: [...position.unmatchedActions] });
  }

  private matchText(turn: Turn): Group | undefined {
    for (const key of matchKeys(turn)) {
      const candidates = this.byKey.get(key) ?? [];
      while (candidates.at(-1)?.group.isMatched) candidates.pop();
      for (let i = candidates.length - 1; i >= 0; i--) {
        const group = candidates[i]?.group as Group;
        const old = group.turns[0] as Turn;
        const text = old.text === turn.text ? old.text : chooseText(old, turn);
        if (group.isMatched || text === undefined) continue;
        if (text !== old.text) group.turns[0] = { ...old, text };
        this.missing -= Number(text === turn.text);
        return Object.assign(group, { isMatched: true, before: this.added.splice(0) });
      }
    }
    return undefined;
  }

  private matchAction({ turns, unmatchedActions }: Group, action: string): boolean {
    const exact = unmatchedActions.indexOf(action);
    const at = exact >= 0 ? exact : unmatchedActions.findIndex((old) => isSameAction(old, action));
    if (at < 0) return false;
    const [old = ""] = unmatchedActions.splice(at, 1);
    this.missing--;
    if (old === action) return true;
    const turnIndex = turns.findIndex(({ actions }) => actions?.includes(old));
    const turn = turns[turnIndex];
    if (turn?.actions) turns[turnIndex] = { ...turn, actions: turn.actions.with(turn.actions.indexOf(old), action) };
    return true;
  }

  add(turn: Turn): void {
    const previous = this.current;
    const match = turn.text ? this.matchText(turn) : undefined;
    const group = turn.text ? (match ?? newGroup()) : previous;
    const { actions: all = [], typed: allTyped, ...rest } = turn;
    // If a message had actions before it had text, those actions were archived in the previous group.
    const candidates = [group, previous, this.lastMatched];
    const unmatched = [...all.entries()].filter(
      ([, action]) => !candidates.some((one) => this.matchAction(one, action)),
    );
    const actions = unmatched.map(([, action]) => action);
    const typed = unmatched.flatMap(([position], i) => (allTyped?.includes(position) ? i : []));
    if (match) this.lastMatched = match;
    this.current = group;
    this.addedChars += actions.join().length + (match ? 0 : turn.text.length);
    if (!turn.text && actions.length === 0) return;
    if (match || (!turn.text && actions.length < all.length && group === this.lastMatched)) {
      const last = group.turns.pop() as Turn;
      group.turns.push(actions.length > 0 ? appendActions({ ...last }, actions, typed) : last);
      return;
    }
    let { uuid } = turn;
    for (let n = 2; this.ids.has(uuid); n++) uuid = `${turn.uuid}~${n}`;
    group.turns.push(appendActions({ ...rest, uuid }, actions, typed));
    if (turn.text) this.added.push(group);
  }

  /** Unchanged turns keep their object identity, so the caller can tell whether the copy only grew. */
  result(): { turns: Turn[]; position: MergePosition | undefined } {
    const groups = [...this.groups.flatMap((group) => [...group.before, group]), ...this.added];
    const { current, missing } = this;
    return {
      turns: groups.flatMap(({ turns }) => turns),
      position:
        missing > 0
          ? { group: groups.indexOf(current), unmatchedActions: current.unmatchedActions, missing }
          : undefined,
    };
  }
}
