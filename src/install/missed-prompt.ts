// A hook that never runs cannot report that. The evidence is a session whose first prompt came after its last run.
import fs from "node:fs";
import { readHookTimes } from "../hosts/hook-log.ts";
import { HOSTS, type Host, type Transcript } from "../hosts/index.ts";
import { tryOrUndefined } from "../system/errors.ts";
import { MIB, readBytes, statIfExists } from "../system/files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { RegisteredHooks } from "./status.ts";

const MAX_TRANSCRIPTS = 5;
/** A host may record a prompt a while after its hook ran, or before the hook has finished. */
const MARGIN_MS = 15_000;

/** `chat` and the library record their sessions among Claude Code's, and run no hook of carryover's. */
const isOwnSession = ({ path }: Transcript): boolean =>
  tryOrUndefined(() => readBytes(path, 16 * MIB)?.includes('"entrypoint":"carryover"')) ?? true;

/** Later turns are no evidence, since hosts run no prompt hook for answers to questions or for their own commands. */
async function readFirstPrompt(host: Host, transcript: Transcript) {
  for await (const { head, turns } of host.read(transcript)) {
    const first = turns.find(({ role, subagent }) => role === "user" && !subagent);
    // A session whose folder is not here may have been copied from another machine.
    const isEvidence = first && !/^[/!]/.test(first.text) && !head.subagent && fs.existsSync(head.cwd ?? "");
    return isEvidence ? { head, at: first.at } : undefined;
  }
  return undefined;
}

export async function findMissedPrompt(workspace: Workspace, { host: name, path }: RegisteredHooks) {
  const host = HOSTS[name];
  if (!Object.values(host.hooks.events).includes("prompt")) return undefined;
  const { anyEvent, prompt } = readHookTimes(workspace, name);
  const registeredAt = statIfExists(path)?.mtimeMs ?? Infinity;
  const since = Math.max(registeredAt, (prompt ?? anyEvent) + MARGIN_MS);
  const recent = host.list(workspace).filter(({ modifiedMs }) => modifiedMs > since);
  for (const transcript of recent.sort((a, b) => b.modifiedMs - a.modifiedMs).slice(0, MAX_TRANSCRIPTS)) {
    const first = await readFirstPrompt(host, transcript).catch(() => undefined);
    // A session that was already open at the install does not have the hooks.
    if (!first || !(Date.parse(first.at) > since && Date.parse(first.head.at) > registeredAt)) continue;
    // Cursor may record no time for a prompt, and runs no prompt hook for a script, so any of its hooks will do.
    if (name === "cursor" && anyEvent > Date.parse(first.head.at) - MARGIN_MS) continue;
    // Scripts often run Claude Code without the user's settings. They count only if its other hooks ran meanwhile.
    const hadHooks = anyEvent > Date.parse(first.head.at) - MARGIN_MS && anyEvent < transcript.modifiedMs + MARGIN_MS;
    if (name === "claude-code" && ((first.head.scripted && !hadHooks) || isOwnSession(transcript))) continue;
    return { sessionId: first.head.sessionId, at: first.at };
  }
  return undefined;
}
