// Decides what carryover adds to the files that a host loads by itself. The hook sends it, and `context --host` shows it.

import type { HookEvent } from "../hosts/hooks.ts";
import type { Host } from "../hosts/host.ts";
import { measureContent } from "../instructions/read-file.ts";
import type { LoadedFile, SkippedFile } from "../instructions/types.ts";
import { isInside } from "../system/paths.ts";
import { normaliseCase } from "../system/spelling.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Context } from "./context.ts";
import { createOwnFileFinder, type OwnFile, readHiddenFiles, readOwnFiles } from "./own-files.ts";
import { leaveOut, type PackedFiles, packFiles } from "./pack-files.ts";
import { GLOBAL_GUIDANCE, savingGuidance } from "./saving-guidance.ts";

/** The limit for hosts that set none. It is about 50,000 tokens. */
const DEFAULT_MAX_ANSWER_BYTES = 200_000;
const GUIDANCE = savingGuidance(
  `Use the carryover server's tools: remember, search (notes and past sessions), read and forget. ${GLOBAL_GUIDANCE}`,
);

export interface Recipient {
  host: Host;
  workspace: Workspace;
  event: HookEvent;
}

/** Returns the settings file in which the user has told the host not to trust this project, if there is one. */
export const findDistrust = async (host: Host, workspace: Workspace): Promise<string | undefined> =>
  (await host.hooks.instructions?.load())?.findDistrust?.(workspace, host.configDir(workspace));

export const findAnswerLimit = async ({ host, workspace, event }: Recipient): Promise<number> =>
  (await host.hooks.instructions?.load())?.maxAnswerBytes?.(host.configDir(workspace), event) ??
  DEFAULT_MAX_ANSWER_BYTES;

const isRepositoryFile = ({ root, checkout }: Workspace, { scope, folder }: LoadedFile): boolean =>
  (scope === "project" || scope === "local") && (isInside(root, folder) || isInside(checkout, folder));

/**
 * Picks from `files`, which Claude Code would load, those that the host lacks and may have. If the host cuts a file off,
 * it lacks the rest.
 */
export async function findMissingFiles({ host, workspace }: Recipient, files: LoadedFile[], own: OwnFile[]) {
  const missing: LoadedFile[] = [];
  const unsent: SkippedFile[] = [];
  if (!host.hooks.instructions || files.length === 0)
    return { missing: files.filter(({ scope }) => scope === "global"), unsent };
  const distrust = await findDistrust(host, workspace);
  const findOwn = createOwnFileFinder(own);
  const findHidden = createOwnFileFinder(
    await readHiddenFiles(
      host,
      workspace,
      files.map((file) => file.path),
    ),
  );
  const hiddenBy = new Map<string | undefined, string>();
  // Claude Code loads a file once for each spelling of its name. No other host needs to get it twice.
  const paths = new Map(files.toReversed().map((file) => [normaliseCase(file.path) + file.realPath, file.path]));
  for (const file of files) {
    if (paths.get(normaliseCase(file.path) + file.realPath) !== file.path) continue;
    const same = findOwn(file);
    // What a hidden file imports is hidden with it.
    const hider = same ? undefined : (findHidden(file)?.hiddenBy ?? hiddenBy.get(file.importedBy?.path));
    if (hider) hiddenBy.set(file.path, hider);
    if (same && !same.rest) unsent.push(leaveOut(file, "same-text", same.path));
    else if (distrust && isRepositoryFile(workspace, file)) unsent.push(leaveOut(file, "host-untrusted", distrust));
    else if (hider) unsent.push(leaveOut(file, "host-hidden", hider));
    else if (!same || file.withheld) missing.push(file);
    else {
      const rest = measureContent(`(Its start was given above. It goes on:)\n${same.rest}`);
      missing.push({ ...file, ...rest, reason: `the rest of the file, which ${host.label} cuts off` });
    }
  }
  return { missing, unsent };
}

/** Builds one answer from the files that the host lacks. */
export async function planAdditions(
  to: Recipient,
  { files, skipped = [], guidance = "" }: { files: LoadedFile[]; skipped?: SkippedFile[]; guidance?: string },
  own: OwnFile[],
): Promise<PackedFiles> {
  const { missing, unsent } = await findMissingFiles(to, files, own);
  const packed = await packFiles(missing, skipped, guidance, await findAnswerLimit(to));
  return { ...packed, unsent: [...unsent, ...packed.unsent] };
}

/** Builds the answer that starts a session, for any host. */
export async function planStartAdditions(to: Recipient, context: Context): Promise<PackedFiles> {
  const { files, added, skipped, memoryDir, untrusted } = context;
  const guidance = memoryDir && !untrusted ? GUIDANCE : "";
  // No hook can stop Qwen Code from adding a rule for every file to the first file tool's result, so that is left to it.
  // It does not do so again after a compaction, or for a subagent.
  const comesWithFirstFile = (globs: string[]): boolean =>
    to.event.kind === "start" && globs.some((glob) => glob === "**" || glob === "**/*");
  const own = files.length > 0 ? await readOwnFiles(to.host, to.workspace, [], comesWithFirstFile) : [];
  // The project's index may be six times as long as the global one, so it comes last and cannot crowd that out.
  const atStart = files.filter(({ when }) => when === "start");
  const ordered = atStart.toSpliced(atStart.length - Number(atStart.at(-1)?.scope === "auto"), 0, ...added);
  // Claude Code has the other files and its own guidance.
  return planAdditions(to, to.host.hooks.instructions ? { files: ordered, skipped, guidance } : { files: added }, own);
}
