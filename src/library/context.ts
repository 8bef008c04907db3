import { type Context, type LoadOptions, loadContext } from "../context/context.ts";
import { loadHost } from "../hosts/host.ts";
import { checkHostName, type HostName } from "../hosts/names.ts";
import type { NoteFolder } from "../notes/folder.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { findGlobalFolder } from "./note-folders.ts";
import type { Runtime } from "./runtime.ts";

async function isInstalled(workspace: Workspace, name: HostName): Promise<boolean> {
  const registered = await (await import("../install/status.ts")).findRegisteredHooks(workspace);
  return registered.some(({ host }) => host === name);
}

async function withSections(context: Context, options?: LoadOptions): Promise<Context> {
  if (!options?.sections) return context;
  const { measureSections } = await import("../context/sections.ts");
  return { ...context, sections: await measureSections([...context.files, ...context.added]) };
}

/** Returns a function that loads Claude Code's context or, if a host is named, that host's view. */
export async function createContextLoader(
  runtime: Runtime,
  workspace: Workspace,
  notes: NoteFolder,
  name?: string,
): Promise<(options?: LoadOptions) => Promise<Context>> {
  const globalNotes = await findGlobalFolder(runtime, workspace);
  if (name === undefined) {
    return async (options) => {
      const context = await withSections(await loadContext(workspace, notes, { ...options, globalNotes }), options);
      if (context.added.length === 0 || options?.forModel) return context;
      return { ...context, installed: await isInstalled(workspace, "claude-code") };
    };
  }
  const host = await loadHost(checkHostName(name));
  const viewer = { host, installed: await isInstalled(workspace, host.name) };
  const { loadHostView } = await import("../context/host-view.ts");
  return async (options) =>
    withSections(await loadHostView(viewer, workspace, notes, { ...options, globalNotes }), options);
}
