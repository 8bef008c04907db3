// The settings of Codex that decide which instruction files it loads.
import path from "node:path";
import { tryOrUndefined } from "../../system/errors.ts";
import { type JsonObject, readTextOrEmpty } from "../../system/files.ts";
import { ancestors, realPath } from "../../system/paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { findMarkedFolder, foldersFrom } from "../instruction-paths.ts";
import { asObject, pickStrings } from "../reading/values.ts";

const MATTERS = /project_doc_|project_root_markers|untrusted/;

export interface CodexSettings {
  /** The user's settings, overridden by those of the project's trusted folders. */
  values: JsonObject;
  /** The folders from the project's top down to the working folder. */
  folders: string[];
  isUntrusted: boolean;
  /** The settings file that has switched the project's instruction files off with a size limit of zero. */
  switchedOffBy?: string;
}

export const settingsPath = (dir: string): string => path.join(dir, "config.toml");

export async function readSettings({ cwd, root }: Workspace, configDir: string): Promise<CodexSettings> {
  const userText = readTextOrEmpty(settingsPath(configDir));
  const texts = new Map(ancestors(cwd).map((dir) => [dir, readTextOrEmpty(settingsPath(path.join(dir, ".codex")))]));
  // Few people have such settings, and loading the parser would slow down every hook.
  const toml = [userText, ...texts.values()].some((text) => MATTERS.test(text)) ? await import("smol-toml") : undefined;
  const parse = (text = ""): JsonObject => tryOrUndefined(() => toml?.parse(text.trimStart())) ?? {};

  const user = parse(userText);
  const top = findMarkedFolder(cwd, pickStrings(user.project_root_markers ?? ".git"));
  const projects = Object.entries(asObject(user.projects));
  const levels = new Map(projects.map(([dir, project]) => [realPath(dir), asObject(project).trust_level]));
  const trustLevel = (dir: string): unknown => levels.get(dir) ?? levels.get(top) ?? levels.get(root);
  const folders = foldersFrom(top, cwd);
  const trusted = folders.filter((dir) => trustLevel(dir) === "trusted");
  const layers = [
    { dir: configDir, values: user },
    ...trusted.map((dir) => ({ dir: path.join(dir, ".codex"), values: parse(texts.get(dir)) })),
  ];
  const limit = layers.findLast(({ values }) => "project_doc_max_bytes" in values);
  return {
    values: Object.assign({}, ...layers.map(({ values }) => values)),
    folders,
    isUntrusted: trustLevel(cwd) === "untrusted",
    switchedOffBy: limit?.values.project_doc_max_bytes === 0 ? settingsPath(limit.dir) : undefined,
  };
}
