// One pass over a transcript of any size. It keeps where each record lies and what it follows, and none of its text.
import fs from "node:fs";
import path from "node:path";
import { asObject, asObjects, asText, parseRecord } from "../hosts/reading/values.ts";
import { type JsonObject, valueAt } from "../system/files.ts";
import { readJsonLines } from "../system/lines.ts";
import type { Snapshot } from "./log.ts";

export interface Node {
  uuid: string;
  /** Where the parent's line is torn, the record before stands in for it. */
  parent: Node | undefined;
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
  prompts: string[];
  backups: (Pick<Snapshot, "prompt" | "path" | "digests"> & { name: string })[];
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

/** A path in a record starts from the folder that the session ran in, which need not be where it is resumed. */
function backupsIn(record: JsonObject, cwd: string): Outline["backups"] {
  const isDelta = record.type === "file-history-delta";
  const files = isDelta
    ? { [asText(record.trackingPath)]: record.backup }
    : asObject(valueAt(record, "snapshot", "trackedFileBackups"));
  const prompt = asText(isDelta ? record.snapshotMessageId : valueAt(record, "snapshot", "messageId"));
  const digests = record.carryover as Snapshot["digests"];
  return Object.entries(files).flatMap(([tracked, backup]) => {
    const { backupFileName: name, realParentDir: dir } = asObject(backup);
    const file = asText(dir) ? path.join(asText(dir), path.basename(tracked)) : path.resolve(cwd, tracked);
    return name === null || asText(name) ? { prompt, path: file, name: asText(name), digests } : [];
  });
}

export function readOutline(fd: number): Outline {
  const outline: Outline = { prompts: [], backups: [] };
  const nodes = new Map<string, Node>();
  let reply: { id: unknown; exchange: Node[] } | undefined;

  function add(record: JsonObject, uuid: string, start: number, end: number): void {
    const { id, model, content } = asObject(record.message);
    const isBoundary = record.subtype === "compact_boundary";
    const parent =
      record.parentUuid === null || isBoundary ? undefined : (nodes.get(asText(record.parentUuid)) ?? outline.leaf);
    const speaks = content !== undefined || valueAt(record, "attachment", "type") === "queued_command";
    const node: Node = { uuid, parent, start, end, speaks };
    if (record.type === "assistant") {
      if (!id || id !== reply?.id) reply = { id, exchange: [] };
      if (model !== "<synthetic>") outline.model = asText(model) || outline.model;
      node.exchange = reply.exchange;
    } else if (asObjects(content)[0]?.type === "tool_result") node.exchange = reply?.exchange;
    else if (record.type === "user") {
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

  let [start, cwd] = [0, ""];
  for (const { bytes, end } of readJsonLines(fd, 0, fs.fstatSync(fd).size)) {
    const record = parseRecord(bytes.toString()) ?? {};
    cwd ||= asText(record.cwd);
    if (record.type === "agent-setting") outline.agent = asText(record.agentSetting) || undefined;
    else if (asText(record.type).startsWith("file-history-")) outline.backups.push(...backupsIn(record, cwd));
    else if (typeof record.uuid === "string" && !record.isSidechain) add(record, record.uuid, start, end);
    start = end;
  }
  return outline;
}
