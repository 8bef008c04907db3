import path from "node:path";
import { valueAt } from "../../system/files.ts";
import { ancestors, isInside } from "../../system/paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { findTrustLevel, scopeOfName, touchedFiles } from "../gemini/instructions.ts";
import type { HostInstructions, HostLoadedFile } from "../hooks.ts";
import { withImports } from "../imports.ts";
import { findMarkedFolder, readSettingsIfAny } from "../instruction-paths.ts";
import { pickStrings } from "../reading/values.ts";
import { listRuleFiles, readRuleFields } from "../rule-files.ts";

const DEFAULT_NAMES = ["QWEN.md", "AGENTS.md"];
const MAX_IMPORT_DEPTH = 5;
/** This is Gemini CLI's syntax, except that an indented block counts as code too, unless it continues a list. */
// recheck-ignore: The search for a closing fence fails at most once for each of the 20 lengths.
const CODE_OR_IMPORT =
  /(`{1,20}|~~~)[\s\S]*?\1|\n\r?\n(?<!^(?:[ \t]|[-*+] |\d{1,9}[.)] ).{0,2000}\r?\n\r?\n)(?:(?: {4}|\t).*[\r\n]*)+|(?<![^ \t\r\n])@([./a-z][^ \t\r\n]*)/gim;

/** Once the user has switched folder trust on, Qwen Code distrusts every folder that they have not trusted. */
async function findDistrust({ cwd, env }: Workspace, configDir: string): Promise<string | undefined> {
  const settings = await readSettingsIfAny(path.join(configDir, "settings.json"), /folderTrust/);
  if (valueAt(settings, "security", "folderTrust", "enabled") !== true) return undefined;
  const file = env.QWEN_CODE_TRUSTED_FOLDERS_PATH ?? path.join(configDir, "trustedFolders.json");
  const level = findTrustLevel(await readSettingsIfAny(file, /TRUST/), cwd);
  return level === "TRUST_FOLDER" || level === "TRUST_PARENT" ? undefined : file;
}

/** The first of `dirs` whose settings name the files decides. */
async function readNames(dirs: string[]): Promise<string[]> {
  for (const dir of dirs) {
    const settings = await readSettingsIfAny(path.join(dir, "settings.json"), /fileName/);
    const names = pickStrings(valueAt(settings, "context", "fileName")).flatMap((name) => name.trim() || []);
    if (names.length > 0) return names;
  }
  return DEFAULT_NAMES;
}

/** The search goes one folder above the repository. Outside git, it goes above the home folder or to the root. */
function listProjectFolders({ cwd, home, inGit, checkout }: Workspace): string[] {
  if (cwd === home) return [home];
  const top = path.dirname(inGit ? checkout : home);
  return ancestors(cwd).filter((dir) => dir !== path.dirname(dir) && (!isInside(top, cwd) || isInside(top, dir)));
}

async function ownFiles(workspace: Workspace, configDir: string): Promise<HostLoadedFile[]> {
  const { checkout, cwd, inGit } = workspace;
  const isTrusted = !(await findDistrust(workspace, configDir));
  const names = await readNames(isTrusted ? [path.join(cwd, ".qwen"), configDir] : [configDir]);

  async function load(scope: HostLoadedFile["scope"], dirs: string[], ruleDir: string, ...more: string[]) {
    const named = [
      ...dirs.flatMap((dir) => names.map((name) => ({ dir, name }))),
      ...more.map((name) => ({ dir: checkout, name })),
    ];
    const files: HostLoadedFile[] = named.flatMap(({ dir, name }) => {
      const file = path.join(dir, name);
      const found = withImports(file, findMarkedFolder(path.dirname(file), [".git"]), MAX_IMPORT_DEPTH, CODE_OR_IMPORT);
      return found.map((one) => ({ path: one, scope: scopeOfName(name, scope) }));
    });
    for (const rule of listRuleFiles(ruleDir, ".md", false)) {
      const globs = pickStrings((await readRuleFields(rule)).paths).filter(Boolean);
      files.push({ path: rule, scope, globs: globs.length > 0 ? globs : undefined });
    }
    return files;
  }

  const user = await load("user", [configDir], path.join(configDir, "rules"));
  if (!isTrusted) return user;
  const local = inGit ? [".qwen/QWEN.local.md"] : [];
  const folders = listProjectFolders(workspace).toReversed();
  return [...user, ...(await load("project", folders, path.join(checkout, ".qwen/rules"), ...local))];
}

export const instructions: HostInstructions = {
  // Qwen Code moves a tool's output to a file, with the hook's text, once the two pass 25,000 characters.
  maxAnswerBytes: (_, { kind }) => (kind === "touch" ? 20_000 : undefined),
  touchedFiles,
  ownFiles,
  findDistrust,
};
