// Gives a host the instruction files that it does not load by itself, once each.

import { planAdditions, planStartAdditions } from "../context/additions.ts";
import { type OwnFile, readListedFiles, readOwnFiles } from "../context/own-files.ts";
import type { PackedFiles } from "../context/pack-files.ts";
import type { HookAnswer } from "../hosts/hooks.ts";
import { loadInstructions } from "../instructions/instructions.ts";
import { withLineFeeds } from "../markdown/lines.ts";
import { storedPath } from "../system/spelling.ts";
import type { HookCall } from "./call.ts";

const sentKey = (content: string): string => `sent ${withLineFeeds(content)}`;

function send({ host, injected }: HookCall, { answer, sent }: PackedFiles): HookAnswer | undefined {
  if (host.hooks.instructions?.dropsRepeats) for (const { content } of sent) injected.claim(sentKey(content));
  return answer;
}

/** Whether the model already has, from carryover, every one of `own` that the host did not load at the start. */
async function wereAllSent({ host, workspace, injected }: HookCall, own: OwnFile[]): Promise<boolean> {
  const unsent = own.filter(({ content }) => !injected.has(sentKey(content)));
  if (unsent.length === own.length) return false;
  const atStart = new Set((await readOwnFiles(host, workspace)).map(({ path }) => path));
  return unsent.every(({ path }) => atStart.has(path));
}

export async function sendStartFiles(call: HookCall): Promise<HookAnswer | undefined> {
  return send(call, await planStartAdditions(call, await call.memory.context({ forModel: true })));
}

export async function sendTouchedFiles(call: HookCall, touched: string[]): Promise<HookAnswer | undefined> {
  const { host, workspace, event, injected } = call;
  const instructions = await loadInstructions(workspace);
  const atStart = new Set(instructions.files().map((file) => file.realPath));
  for (const file of touched) await instructions.touch(file);
  for (const { cause, path } of instructions.skipped()) if (cause === "already-read") injected.claim(storedPath(path));
  // A file that the host loads itself is claimed too, since the next tool may be one that makes it load nothing.
  const files = instructions.files().filter((file) => !atStart.has(file.realPath) && injected.claim(file.realPath));

  const { loadingTools, nestedFiles } = (await host.hooks.instructions?.load()) ?? {};
  const hostLoads = loadingTools?.includes(event.toolName ?? "") ?? true;
  const mayRepeat = hostLoads && host.hooks.instructions?.dropsRepeats;
  if (files.length === 0 && !mayRepeat) return undefined;
  // With nothing to send, only repeats matter. This saves expanding a setting's `**` glob at every read.
  const own = await (files.length === 0 && nestedFiles
    ? readListedFiles(nestedFiles(workspace, touched))
    : readOwnFiles(host, workspace, hostLoads ? touched : []));
  const mayDrop = mayRepeat !== "all" || (await wereAllSent(call, own));
  // Only the first repeat is dropped. The host loads a file once more only after it has discarded older tool results.
  const repeats = own.filter(
    ({ path, content }) => mayDrop && injected.has(sentKey(content)) && injected.claim(`repeat ${path}`),
  );
  return { ...send(call, await planAdditions(call, { files }, own)), repeats: repeats.map(({ path }) => path) };
}
