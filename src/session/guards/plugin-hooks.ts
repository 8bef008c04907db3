// Reads the hooks of the Claude Code plugins that are enabled in the settings.
import path from "node:path";
import { asObject, asObjects, asText } from "../../hosts/reading/values.ts";
import { tryOrUndefined } from "../../system/errors.ts";
import { isObject, type JsonObject, readJsonObject, valueAt } from "../../system/files.ts";
import type { SettingsFile } from "../../workspace/settings.ts";
import type { Workspace } from "../../workspace/workspace.ts";

export interface PluginHooks {
  /** The settings file that enabled the plugin. */
  source: SettingsFile;
  /** The hooks by event, in the same format as `hooks` in a settings file. */
  events: unknown;
  env: Record<string, string>;
}

/** A broken file is ignored, since Claude Code does not load such a plugin either. */
const read = (...parts: string[]): JsonObject | undefined =>
  tryOrUndefined(() => readJsonObject(path.resolve(...parts)));

/** Reads `hooks/hooks.json` and the manifest's `hooks`, which names more files or defines hooks inline. */
function readHookFiles(dir: string): unknown[] {
  return ["hooks/hooks.json", read(dir, ".claude-plugin/plugin.json")?.hooks].flat().map((item) => {
    const found = typeof item === "string" ? read(dir, item) : item;
    return isObject(found) ? (found.hooks ?? found) : undefined;
  });
}

export function readPluginHooks({ configDir, cwd, root }: Workspace, files: SettingsFile[]): PluginHooks[] {
  const decidedBy = new Map(
    files.flatMap((file) => Object.keys(asObject(file.values.enabledPlugins)).map((id) => [id, file] as const)),
  );
  const installed = decidedBy.size > 0 && read(configDir, "plugins/installed_plugins.json");
  return [...decidedBy].flatMap(([id, source]) => {
    const install = asObjects(valueAt(installed, "plugins", id)).find(
      ({ projectPath }) => !projectPath || projectPath === cwd || projectPath === root,
    );
    const dir = asText(install?.installPath);
    if (!dir || !valueAt(source.values, "enabledPlugins", id)) return [];
    const data = path.join(configDir, "plugins/data", id.replace(/[^\w-]/g, "-"));
    const env = { CLAUDE_PLUGIN_ROOT: dir, CLAUDE_PLUGIN_DATA: data };
    return readHookFiles(dir).map((events) => ({ source, events, env }));
  });
}
