// Qwen Code keeps notes for each checkout, in a folder that is named after its path. Different paths can share a name.
import path from "node:path";
import { listFolderOrEmpty, valueAt } from "../../system/files.ts";
import { findProject } from "../../workspace/project.ts";
import { findProjectsWithSameSlug } from "../../workspace/slug-collisions.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Host, HostMemoryFolder, MemorySearch } from "../host.ts";
import { readSettingsIfAny } from "../instruction-paths.ts";
import { TranscriptCollector } from "../listing.ts";
import type { TranscriptReader } from "../transcript.ts";
import { CHAT_FILE, toSlug } from "./names.ts";

/** Returns the checkouts with this slug that Qwen Code has run in. A subfolder's transcripts have a longer slug. */
async function findCheckoutsUsed(slug: string, transcriptsDir: string, reader: TranscriptReader): Promise<Set<string>> {
  const checkouts = new Set<string>();
  const listing = new TranscriptCollector("qwen", { onProblem: () => checkouts.add("unknown") });
  for (const { name } of listFolderOrEmpty(transcriptsDir))
    if (`${name}-`.startsWith(`${slug}-`)) listing.walk(path.join(transcriptsDir, name, "chats"), CHAT_FILE, 1);
  for (const transcript of listing.found) {
    const cwd = (await reader.head(transcript).catch(() => undefined))?.cwd;
    const checkout = cwd && findProject(cwd).checkout;
    if (checkout && toSlug(checkout) === slug) checkouts.add(checkout);
  }
  return checkouts;
}

/** While its memory is on, Qwen Code loads the index and recalls the notes by itself. */
async function usesOwnMemory(settingsDirs: string[]): Promise<boolean> {
  for (const dir of settingsDirs) {
    const settings = await readSettingsIfAny(path.join(dir, "settings.json"), /enableManagedAutoMemory/);
    const value = valueAt(settings, "memory", "enableManagedAutoMemory");
    if (typeof value === "boolean") return value;
  }
  return true;
}

/** Describes the existing folder `dir`, whose name matches the checkout `owner`, unless it may be another project's. */
export async function describeIfUnambiguous(
  workspace: Workspace,
  { dir, owner }: Pick<HostMemoryFolder, "dir" | "owner">,
  host: Host,
  onProblem: MemorySearch["onProblem"],
): Promise<HostMemoryFolder[]> {
  const [rival] = findProjectsWithSameSlug(owner);
  const checkouts = rival
    ? await findCheckoutsUsed(toSlug(owner), host.transcriptsDir(workspace), host)
    : new Set([owner]);
  if (checkouts.size !== 1)
    onProblem(new Error(`Left out Qwen Code's notes in ${dir}, because some may belong to ${rival}.`));
  if (checkouts.size !== 1 || !checkouts.has(owner)) return [];
  const settingsDirs = [path.join(workspace.cwd, ".qwen"), host.configDir(workspace)];
  const isLoaded = owner === workspace.checkout && (await usesOwnMemory(settingsDirs));
  return [{ dir, owner, loads: () => isLoaded }];
}
