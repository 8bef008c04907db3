import { type Context, type LoadOptions, loadContext } from "../context/context.ts";
import { resolveFromCwdOrRoot } from "../context/typed-paths.ts";
import { loadHost } from "../hosts/host.ts";
import { checkHostName, type HostName } from "../hosts/names.ts";
import { resolveTouchedPath } from "../instructions/touch.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { resolveFrom } from "../system/paths.ts";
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

type Loader = (options?: LoadOptions) => Promise<Context>;

async function createLoader(runtime: Runtime, workspace: Workspace, notes: NoteFolder, name?: string): Promise<Loader> {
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

/** Returns a function that loads Claude Code's context or, if a host is named, that host's view. */
export async function createContextLoader(
  runtime: Runtime,
  workspace: Workspace,
  notes: NoteFolder,
  name?: string,
): Promise<Loader> {
  const load = await createLoader(runtime, workspace, notes, name);
  const { cwd, home } = workspace;
  return async (options) => {
    const resolve = (file: string): string =>
      options?.fromRoot ? resolveFromCwdOrRoot(workspace, file) : resolveFrom(cwd, file, home);
    const touch = [options?.touch ?? []].flat().map(resolve);
    const touchedOutside = touch.filter((file) => file !== cwd && !resolveTouchedPath(cwd, file));
    return { ...(await load({ ...options, touch })), ...(touchedOutside.length > 0 && { touchedOutside }) };
  };
}
