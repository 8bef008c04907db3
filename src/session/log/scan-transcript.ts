// Scans a transcript of any size in one pass. It keeps each record's position and parent, but not its text.
import fs from "node:fs";
import { asObject, asObjects, asText, parseRecord } from "../../hosts/reading/values.ts";
import { type JsonObject, valueAt } from "../../system/files.ts";
import { readJsonLines } from "../../system/json-lines.ts";
import { parseEditReport, parseSnapshots, type StoredSnapshot } from "../rewind/snapshot-records.ts";

/** The text of the record that marks a rewind. */
export const REWIND_MARKER = "Conversation rewound";

export interface RecordNode {
  uuid: string;
  /** If the parent's line is damaged, this is the previous record in the file. */
  parent: RecordNode | undefined;
  /** For a rewind or a compaction: the last record before it. */
  previous?: RecordNode;
  start: number;
  end: number;
  hasMessage: boolean;
  /** The records of one reply and its tool results. Parallel calls are on separate branches, so this joins them. */
  exchange?: RecordNode[];
  /** For a compaction: the messages that it kept, and the id of the record that they follow. */
  kept?: { nodes: RecordNode[]; after: string };
}

export interface TranscriptScan {
  leaf?: RecordNode;
  model?: string;
  agent?: string;
  /** The working folders of the records, in order. */
  cwds: Set<string>;
  /** The prompts and the snapshots exclude those that another session added to the same transcript. */
  promptIds: string[];
  snapshots: StoredSnapshot[];
}

/** Returns the ancestors of `last` and `last` itself, oldest first, starting at `first` if it is given. */
function chainTo(last: RecordNode | undefined, first?: RecordNode): RecordNode[] {
  const chain: RecordNode[] = [];
  for (let node = last; node; node = node === first ? undefined : node.parent) chain.push(node);
  return chain.reverse();
}

/** Returns the messages from the last summary to `leaf`, in order. */
export function conversationTo(leaf: RecordNode | undefined): RecordNode[] {
  const chain = chainTo(leaf);
  const kept = chain[0]?.kept;
  const withKept = kept && chain.toSpliced(chain.findIndex(({ uuid }) => uuid === kept.after) + 1, 0, ...kept.nodes);
  // `splice` empties the shared list, so each exchange appears once, at its first record.
  return (withKept ?? chain).filter((node) => node.hasMessage).flatMap((node) => node.exchange?.splice(0) ?? node);
}

/** Returns the ids of all records of the session that ends at `leaf`, including rewound and compacted ones. */
function reachableIds(leaf: RecordNode | undefined): Set<string> {
  // Iterating over a set also visits the items that are added along the way.
  const seen = new Set([leaf]);
  for (const node of seen) seen.add(node?.parent).add(node?.previous).add(node?.kept?.nodes.at(-1));
  return new Set([...seen].flatMap((node) => node?.uuid ?? []));
}

export function scanTranscript(fd: number): TranscriptScan {
  const scan: TranscriptScan = { cwds: new Set(), promptIds: [], snapshots: [] };
  const nodes = new Map<string, RecordNode>();
  const exchangeByCallId = new Map<unknown, RecordNode[]>();
  let reply: { id: unknown; exchange: RecordNode[] } | undefined;

  function add(record: JsonObject, uuid: string, start: number, end: number): void {
    const { id, model, content } = asObject(record.message);
    const isBoundary = record.subtype === "compact_boundary";
    const parent =
      record.parentUuid === null || isBoundary ? undefined : (nodes.get(asText(record.parentUuid)) ?? scan.leaf);
    const hasMessage = content !== undefined || valueAt(record, "attachment", "type") === "queued_command";
    const node: RecordNode = { uuid, parent, start, end, hasMessage };
    if (isBoundary || record.content === REWIND_MARKER) {
      node.previous = nodes.get(asText(record.logicalParentUuid ?? valueAt(record, "carryover", "from"))) ?? scan.leaf;
    }
    if (record.type === "assistant") {
      if (!id || id !== reply?.id) reply = { id, exchange: [] };
      if (model !== "<synthetic>") scan.model = asText(model) || scan.model;
      node.exchange = reply.exchange;
      for (const block of asObjects(content))
        if (block.type === "tool_use") exchangeByCallId.set(block.id, reply.exchange);
    } else if (asObjects(content)[0]?.type === "tool_result") {
      node.exchange = exchangeByCallId.get(asObjects(content)[0]?.tool_use_id);
    } else if (record.type === "user") {
      scan.promptIds.push(uuid);
      if (!record.isMeta) reply = undefined;
    }
    node.exchange?.push(node);
    const { headUuid, tailUuid, anchorUuid } = asObject(valueAt(record, "compactMetadata", "preservedSegment"));
    const head = nodes.get(asText(headUuid));
    if (head) node.kept = { nodes: chainTo(nodes.get(asText(tailUuid)), head), after: asText(anchorUuid) };
    nodes.set(uuid, node);
    if (record.type !== "progress") scan.leaf = node;
  }

  let [start, cwd, firstCwd] = [0, "", ""];
  for (const { bytes, end } of readJsonLines(fd, 0, fs.fstatSync(fd).size)) {
    const record = parseRecord(bytes.toString()) ?? {};
    cwd = asText(record.cwd) || cwd;
    firstCwd ||= cwd;
    if (cwd) scan.cwds.add(cwd);
    if (record.type === "agent-setting") scan.agent = asText(record.agentSetting) || undefined;
    else if (typeof record.uuid === "string" && !record.isSidechain) add(record, record.uuid, start, end);
    else scan.snapshots.push(...parseSnapshots(record, cwd, firstCwd));
    if (record.toolUseResult) scan.snapshots.push(...parseEditReport(record, scan.snapshots));
    start = end;
  }
  const ownIds = reachableIds(scan.leaf);
  return {
    ...scan,
    promptIds: scan.promptIds.filter((id) => ownIds.has(id)),
    snapshots: scan.snapshots.filter(({ follows }) => ownIds.has(follows) || !nodes.has(follows)),
  };
}
