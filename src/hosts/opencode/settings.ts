// The files that OpenCode's `instructions` setting names.
import path from "node:path";
import { expandGlob } from "../../instructions/glob.ts";
import { readTextOrEmpty, valueAt } from "../../system/files.ts";
import { resolveFrom } from "../../system/paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HostLoadedFile } from "../hooks.ts";
import { parseSettingsIfAny } from "../instruction-paths.ts";
import { pickStrings } from "../reading/values.ts";

const settingsIn = (dir: string): string[] => ["opencode.json", "opencode.jsonc"].map((name) => path.join(dir, name));

/** `folders` are those whose project settings apply, and `bases` those that a relative glob is tried in. */
export async function findListedFiles(
  { cwd, env, home }: Workspace,
  configDir: string,
  folders: string[],
  bases: string[],
): Promise<HostLoadedFile[]> {
  const parseList = async (text = ""): Promise<unknown> => {
    const expanded = text.replace(/\{env:(\w{1,200})\}/g, (_, name: string) => env[name] ?? "");
    return valueAt(await parseSettingsIfAny(expanded, /"instructions"/), "instructions");
  };
  const readLists = (files: string[]) => Promise.all(files.map((file) => parseList(readTextOrEmpty(file))));
  const otherDirs = pickStrings(path.join(home, ".opencode"), env.OPENCODE_CONFIG_DIR);
  const otherFiles = [...pickStrings(env.OPENCODE_CONFIG), ...otherDirs.flatMap(settingsIn)];
  const projectDirs = folders.flatMap((dir) => [dir, path.join(dir, ".opencode")]);
  const lists = {
    user: [
      // Within the user's folder, a later file replaces the list. All other lists add up.
      (await readLists([path.join(configDir, "config.json"), ...settingsIn(configDir)])).findLast(Boolean),
      ...(await readLists(otherFiles.map((file) => path.resolve(cwd, file)))),
      await parseList(env.OPENCODE_CONFIG_CONTENT),
    ],
    project: await readLists(projectDirs.flatMap(settingsIn)),
  };

  const files: HostLoadedFile[] = [];
  for (const scope of ["user", "project"] as const) {
    for (const glob of new Set(pickStrings(...lists[scope]))) {
      // In an absolute path, only the file's name may have wildcards.
      const absolute = /^~\//.test(glob) || path.isAbsolute(glob) ? resolveFrom(cwd, glob, home) : undefined;
      const found = await (absolute
        ? expandGlob([path.dirname(absolute)], path.basename(absolute))
        : expandGlob(bases, glob));
      for (const file of found) files.push({ path: file, scope: absolute ? scope : "project" });
    }
  }
  return files;
}
