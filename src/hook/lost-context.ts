// Keeps the record of what a model has received in step with a conversation that was compacted, rewound or forked.
import { MIB, readRange, statIfExists } from "../system/files.ts";
import type { HookCall, HookStep } from "./call.ts";
import { conversationKey } from "./injected-context.ts";
import { remindAfterCompaction } from "./session-steps.ts";

const MAX_SCANNED_BYTES = 64 * MIB;

/** Reads the part of the transcript that was written since the last prompt. */
export function readNewRecords({ event: { transcriptPath: file }, injected }: HookCall) {
  const stats = file ? statIfExists(file) : undefined;
  if (!file || !stats?.isFile()) return undefined;
  const from = Math.max(Math.min(injected.position() ?? 0, stats.size), stats.size - MAX_SCANNED_BYTES);
  return { file, from, to: stats.size, added: readRange(file, from, stats.size - from).toString("latin1") };
}

/** Looks for a compaction or a rewind since the last prompt. */
export const detectLostContext: HookStep = async (call) => {
  const { host, event, injected } = call;
  const { hooks } = host;
  const records = (hooks.compactionPattern || hooks.discarding) && readNewRecords(call);
  if (!records) return undefined;
  const { file, from, to, added } = records;
  const loss = hooks.discarding?.pattern.test(added) ? await hooks.discarding.findLoss(file, from) : undefined;
  const isCompaction = loss?.isCompaction ?? hooks.compactionPattern?.test(added);
  if (loss) injected.rewindTo(loss.bytesKept);
  else if (isCompaction) injected.reset();
  injected.setPosition(to);
  return remindAfterCompaction({ ...call, event: { ...event, isCompaction } });
};

/** If the session that starts is a fork, records what its model has from the other session, and returns true. */
export async function inheritIfFork({ host, event, workspace, injected }: HookCall): Promise<boolean> {
  if (event.kind !== "start" || !(event.isFork || event.isSubagent)) return false;
  const file = event.transcriptPath;
  const fork = file && statIfExists(file)?.isFile() ? await host.hooks.readForkPoint?.(file) : undefined;
  if (fork) injected.inherit(conversationKey(host.name, fork.conversation, workspace.root), fork.bytes);
  // A fork that keeps no transcript still has the start of the other session.
  else if (event.isFork) injected.claim("start");
  return Boolean(fork || event.isFork);
}
