// Deletes Claude Code's files for purge and sweep. Files are listed first, and nothing outside its folder is deleted.
import fs from "node:fs";
import path from "node:path";
import { CarryoverError, tryOrUndefined, unwritableError } from "../system/errors.ts";
import { listFolder, lstatIfExists, retryWhileInUse } from "../system/files.ts";
import { isInside, realPath } from "../system/paths.ts";
import { requireHome } from "../workspace/machine-paths.ts";
import { isRepositoryScope, type SettingsFile } from "../workspace/settings.ts";
import { refuseIfAgent } from "../workspace/started-by-agent.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import type { StoredSession } from "./stored-sessions.ts";

/** A file, or a folder with all its contents. */
export interface Deleted {
  kind: "snapshots" | "notes" | "transcript";
  path: string;
  bytes: number;
}

/** A path that is kept, although the user may expect it to be deleted or moved. */
export interface Left {
  path: string;
  reason: string;
}

export interface Confirmation<Plan> {
  /** Receives the plan before anything changes, unless it is empty. Return true to carry out exactly that plan. */
  confirm?: (plan: Plan) => boolean | Promise<boolean>;
}

/** Session ids come from transcripts, so one that names another folder must never be used as a path. */
const isSessionName = (name: string): boolean => /^[\w-]+$/.test(name) && name.toLowerCase() !== "memory";

/** Throws if deleting is not safe. Returns the settings that may cause a deletion, which excludes the repository's. */
export function checkMayDelete(workspace: Workspace, command: string): SettingsFile[] {
  refuseIfAgent(workspace.env, command);
  requireHome(workspace.configDir);
  const settings = workspaceAt(workspace, ".").settings.filter(({ scope }) => !isRepositoryScope(scope));
  const error = settings.find((file) => file.error)?.error;
  if (!error) return settings;
  throw new CarryoverError("bad-input", `Nothing was deleted. ${error}`, {
    hint: "Repair the file first, since it may set how long to keep things.",
  });
}

/** Returns the total size and the latest modification time of a file or folder, without following symlinks. */
function measureTree(file: string): { bytes: number; modifiedMs: number } | undefined {
  const stats = lstatIfExists(file);
  if (!stats?.isDirectory()) return stats && { bytes: stats.size, modifiedMs: stats.mtimeMs };
  const parts = listFolder(file).flatMap(({ name }) => measureTree(path.join(file, name)) ?? []);
  return {
    bytes: parts.reduce((sum, { bytes }) => sum + bytes, 0),
    modifiedMs: parts.reduce((latest, { modifiedMs }) => Math.max(latest, modifiedMs), 0) || stats.mtimeMs,
  };
}

/** Collects the paths to delete and the paths to keep. Nothing is deleted until `run` is called. */
export class Deletion {
  readonly left: Left[] = [];
  readonly #items = new Map<string, Deleted>();
  readonly #configDir: string;
  readonly #realConfigDir: string;

  constructor({ configDir }: Workspace) {
    this.#configDir = configDir;
    this.#realConfigDir = realPath(configDir);
  }

  /** Transcripts come last, because a second run needs them to find the remaining files. */
  get items(): Deleted[] {
    return [...this.#items.values()].sort((a, b) => Number(a.kind === "transcript") - Number(b.kind === "transcript"));
  }

  leave(file: string, reason: string): void {
    if (!this.left.some((known) => known.path === file)) this.left.push({ path: file, reason });
  }

  /** Whether a path is really inside Claude Code's folder. If it is not, it is reported as kept. */
  checkInside(file: string): boolean {
    const real = realPath(file);
    if (isInside(this.#realConfigDir, real)) return true;
    this.leave(file, `a symlink leads out of Claude Code's folder, to ${real}`);
    return false;
  }

  add(kind: Deleted["kind"], file: string): void {
    if (!fs.existsSync(file) || !this.checkInside(file)) return;
    if (fs.lstatSync(file).isSymbolicLink()) this.leave(file, `it is a symlink to ${realPath(file)}`);
    else this.#items.set(file, { kind, path: file, bytes: measureTree(file)?.bytes ?? 0 });
  }

  #addSnapshots(name: string): void {
    if (isSessionName(name)) this.add("snapshots", path.join(this.#configDir, "file-history", name));
  }

  /** Adds the snapshot folders that no session in `inUse` needs, and that were last changed before `cutoff`. */
  addUnusedSnapshots(inUse: Set<string>, cutoff: number): void {
    const dir = path.join(this.#configDir, "file-history");
    for (const entry of this.checkInside(dir) ? listFolder(dir) : []) {
      if (!entry.isDirectory() || inUse.has(entry.name)) continue;
      if (Number(measureTree(path.join(dir, entry.name))?.modifiedMs) < cutoff) this.#addSnapshots(entry.name);
    }
  }

  /** Also adds the folder named after each transcript, which contains subagents' transcripts and tool results. */
  addSession({ sessionId, transcripts }: StoredSession): void {
    const top = path.join(this.#configDir, "projects");
    this.#addSnapshots(sessionId);
    for (const file of transcripts) {
      const [folder = "", entry = ""] = path.relative(top, file).split(path.sep);
      const name = entry.replace(/\.jsonl$/, "");
      if (isSessionName(name)) this.add("transcript", path.join(top, folder, name));
      if (entry !== name) this.add("transcript", file);
    }
  }

  /** Stops at the first failure. A symlink inside a folder is removed without being followed. */
  run(): void {
    for (const { path: file } of this.items) {
      try {
        if (this.checkInside(file)) retryWhileInUse(() => fs.rmSync(file, { recursive: true, force: true }));
      } catch (cause) {
        throw unwritableError(
          `delete ${file}`,
          cause,
          "Only part of the plan was carried out. Fix the problem, and run the command again to finish.",
        );
      }
    }
  }
}

export const removeIfEmpty = (dir: string): void => tryOrUndefined(() => fs.rmdirSync(dir));
