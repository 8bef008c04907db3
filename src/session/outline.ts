// One pass over a transcript of any size. It keeps where each record lies and what it follows, and none of its text.
import fs from "node:fs";
import { asObject, asObjects, asText, parseRecord } from "../hosts/reading/values.ts";
import { type JsonObject, valueAt } from "../system/files.ts";
import { readJsonLines } from "../system/lines.ts";
import { reportIn, type StoredSnapshot, snapshotsIn } from "./snapshot-records.ts";

/** The text of the record that marks a rewind. */
export const REWOUND = "Conversation rewound";

export interface Node {
  uuid: string;
  /** Where the parent's line is torn, the record before stands in for it. */
  parent: Node | undefined;
  /** Of a rewind or a compaction: the record that the session had reached before it. */
  previous?: Node;
  start: number;
  end: number;
  speaks: boolean;
  /** The blocks of one reply and their results. Calls that ran in parallel lie on branches of their own. */
  exchange?: Node[];
  /** Of a compaction: the messages that it kept, and the record after which they belong. */
  kept?: { nodes: Node[]; after: string };
}

export interface Outline {
  leaf?: Node;
  model?: string;
  agent?: string;
  /** The working folders of the records, in order. */
  cwds: Set<string>;
  /** These two leave out what another session added to the same transcript. */
  prompts: string[];
  snapshots: StoredSnapshot[];
}

/** The records from the start of a chain, or from `first`, to `last`. */
function chainTo(last: Node | undefined, first?: Node): Node[] {
  const chain: Node[] = [];
  for (let node = last; node; node = node === first ? undefined : node.parent) chain.push(node);
  return chain.reverse();
}

/** The messages that lead to `leaf` from the last summary, in order. */
export function conversationTo(leaf: Node | undefined): Node[] {
  const chain = chainTo(leaf);
  const kept = chain[0]?.kept;
  const whole = kept
    ? chain.toSpliced(chain.findIndex(({ uuid }) => uuid === kept.after) + 1, 0, ...kept.nodes)
    : chain;
  // An exchange is emptied, so that it comes only at its first record.
  return whole.filter((node) => node.speaks).flatMap((node) => node.exchange?.splice(0) ?? node);
}

/** The ids of all that one session did on its way to `leaf`, including what it rewound or compacted. */
function historyOf(leaf: Node | undefined): Set<string> {
  const ids = new Set<string>();
  const seen = new Set<Node | undefined>([leaf]);
  for (const node of seen) {
    if (!node) continue;
    ids.add(node.uuid);
    seen.add(node.parent).add(node.previous).add(node.kept?.nodes.at(-1));
  }
  return ids;
}

export function readOutline(fd: number): Outline {
  const outline: Outline = { cwds: new Set(), prompts: [], snapshots: [] };
  const nodes = new Map<string, Node>();
  const exchangeOfCall = new Map<unknown, Node[]>();
  let reply: { id: unknown; exchange: Node[] } | undefined;

  function add(record: JsonObject, uuid: string, start: number, end: number): void {
    const { id, model, content } = asObject(record.message);
    const isBoundary = record.subtype === "compact_boundary";
    const parent =
      record.parentUuid === null || isBoundary ? undefined : (nodes.get(asText(record.parentUuid)) ?? outline.leaf);
    const speaks = content !== undefined || valueAt(record, "attachment", "type") === "queued_command";
    const node: Node = { uuid, parent, start, end, speaks };
    if (isBoundary || record.content === REWOUND) {
      node.previous =
        nodes.get(asText(record.logicalParentUuid ?? valueAt(record, "carryover", "from"))) ?? outline.leaf;
    }
    if (record.type === "assistant") {
      if (!id || id !== reply?.id) reply = { id, exchange: [] };
      if (model !== "<synthetic>") outline.model = asText(model) || outline.model;
      node.exchange = reply.exchange;
      for (const block of asObjects(content))
        if (block.type === "tool_use") exchangeOfCall.set(block.id, reply.exchange);
    } else if (asObjects(content)[0]?.type === "tool_result") {
      node.exchange = exchangeOfCall.get(asObjects(content)[0]?.tool_use_id);
    } else if (record.type === "user") {
      outline.prompts.push(uuid);
      if (!record.isMeta) reply = undefined;
    }
    node.exchange?.push(node);
    const { headUuid, tailUuid, anchorUuid } = asObject(valueAt(record, "compactMetadata", "preservedSegment"));
    const head = nodes.get(asText(headUuid));
    if (head) node.kept = { nodes: chainTo(nodes.get(asText(tailUuid)), head), after: asText(anchorUuid) };
    nodes.set(uuid, node);
    if (record.type !== "progress") outline.leaf = node;
  }

  let [start, cwd, firstCwd] = [0, "", ""];
  for (const { bytes, end } of readJsonLines(fd, 0, fs.fstatSync(fd).size)) {
    const record = parseRecord(bytes.toString()) ?? {};
    cwd = asText(record.cwd) || cwd;
    firstCwd ||= cwd;
    if (cwd) outline.cwds.add(cwd);
    if (record.type === "agent-setting") outline.agent = asText(record.agentSetting) || undefined;
    else if (typeof record.uuid === "string" && !record.isSidechain) add(record, record.uuid, start, end);
    else outline.snapshots.push(...snapshotsIn(record, cwd, firstCwd));
    if (record.toolUseResult) outline.snapshots.push(...reportIn(record, outline.snapshots));
    start = end;
  }
  const own = historyOf(outline.leaf);
  return {
    ...outline,
    prompts: outline.prompts.filter((id) => own.has(id)),
    snapshots: outline.snapshots.filter(({ follows }) => own.has(follows) || !nodes.has(follows)),
  };
}
