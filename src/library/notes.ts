// Implements the library's methods for notes that involve more than one memory folder or feature.
import path from "node:path";
import { CarryoverError } from "../system/errors.ts";
import { statIfExists } from "../system/files.ts";
import type { Destination } from "../upkeep/instruction-target.ts";
import { refuseIfAgent } from "../workspace/started-by-agent.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import type { MemoryOptions } from "./api.ts";
import { openFolder, openUnsharedFolder, requireDisk } from "./note-folders.ts";
import { createRuntime, type Runtime } from "./runtime.ts";
import { eraseFromCache } from "./search.ts";

function openOtherProject(runtime: Runtime, dir: string): Workspace {
  const other = workspaceAt(runtime.workspace(), dir);
  if (statIfExists(other.cwd)?.isDirectory()) return other;
  throw new CarryoverError("not-found", `There is no folder ${other.cwd}.`, { hint: "Name the project's folder." });
}

export async function erase(runtime: Runtime, names: string[], past = false) {
  refuseIfAgent(runtime.options.env, "forget --forever");
  const { forgetForever, findPathsToErase } = await import("../notes/forget.ts");
  const { recordErasedNotes: eraseFromSync } = await import("../sync/stop-and-erase.ts");
  const folder = past ? await openUnsharedFolder(runtime, "forget --all") : await openFolder(runtime);
  const paths = await findPathsToErase(folder.store, folder.dir, names, past);
  // The other copies go first: if the process were killed after erasing the history, a retry could not find the notes.
  await eraseFromCache(runtime, paths);
  await eraseFromSync(runtime.workspace(), paths);
  const { notes, erased, mentions } = await forgetForever(folder, paths);
  await eraseFromCache(runtime, erased);
  return { notes, mentions, copies: await eraseFromSync(runtime.workspace(), erased) };
}

export async function promote(runtime: Runtime, name: string, destination: Destination) {
  requireDisk(runtime);
  if (runtime.options.store) {
    throw new CarryoverError("bad-input", "One change cannot cover both this store and files on disk.", {
      hint: "Call instruct, and then forget.",
    });
  }
  const folder = await openFolder(runtime);
  return (await import("../upkeep/write-instructions.ts")).promoteNote(folder, runtime.workspace(), name, destination);
}

export async function move(runtime: Runtime, names: string[], project: string) {
  requireDisk(runtime);
  const other = openOtherProject(runtime, project);
  const [from, to] = [await openFolder(runtime), await openFolder(runtime, other)];
  const [{ move }, { withWriteAccessTo }] = await Promise.all([
    import("../notes/move.ts"),
    import("../notes/folder.ts"),
  ]);
  return { ...(await move(withWriteAccessTo(from, to), names, to.dir)), project: other.root };
}

export async function copyTo(runtime: Runtime, target: MemoryOptions = {}) {
  const { store, agent, cwd = runtime.options.cwd, env = runtime.options.env } = target;
  const targetCwd = store?.offDisk ? cwd : openOtherProject(runtime, path.resolve(cwd)).cwd;
  const other = createRuntime({ ...runtime.options, store, agent, env, cwd: targetCwd });
  try {
    const { copyFolder } = await import("../notes/copy.ts");
    return await copyFolder(await openUnsharedFolder(runtime, "copyTo"), await openFolder(other));
  } finally {
    await other.close();
  }
}
