// The hooks of the Claude Code plugins that the settings switch on.
import path from "node:path";
import { asObject, asObjects, asText } from "../hosts/reading/values.ts";
import { orNothing } from "../system/errors.ts";
import { isObject, type JsonObject, readJsonObject, valueAt } from "../system/files.ts";
import type { SettingsFile } from "../workspace/settings.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface PluginHooks {
  /** The settings that switched the plugin on. */
  source: SettingsFile;
  /** By event, as under `hooks` in a settings file. */
  events: unknown;
  env: Record<string, string>;
}

/** Claude Code does not load a plugin whose files are broken either. */
const read = (...parts: string[]): JsonObject | undefined => orNothing(() => readJsonObject(path.resolve(...parts)));

/** The usual file, and what the manifest adds: other files, or hooks that are written in it. */
function hooksOfPlugin(dir: string): unknown[] {
  return ["hooks/hooks.json", read(dir, ".claude-plugin/plugin.json")?.hooks].flat().map((item) => {
    const found = typeof item === "string" ? read(dir, item) : item;
    return isObject(found) ? (found.hooks ?? found) : undefined;
  });
}

export function pluginHooks({ configDir, cwd, root }: Workspace, files: SettingsFile[]): PluginHooks[] {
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
    return hooksOfPlugin(dir).map((events) => ({ source, events, env }));
  });
}
