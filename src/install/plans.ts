// Plans the file changes that install or uninstall one host.
import fs from "node:fs";
import path from "node:path";
import type { FileChange, Plan } from "../changes/plan.ts";
import { resolveWriteTarget } from "../changes/write-target.ts";
import type { FileRegistration } from "../hosts/registration.ts";
import type { HostName } from "../hosts/transcript.ts";
import { readText } from "../system/files.ts";
import { ancestors } from "../system/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { SettingsEditor } from "./editor.ts";
import { createJsonEditor } from "./json-editor.ts";
import { launcherPath } from "./launcher.ts";
import { renderLauncher } from "./launcher-script.ts";
import { type OriginalFileState, planRecordUpdate, readInstallRecord } from "./record.ts";
import { createTomlEditor } from "./toml-editor.ts";

export function createEditor(file: FileRegistration): SettingsEditor {
  if (file.format === "toml") return createTomlEditor(file);
  if (file.format !== "whole") return createJsonEditor(file);
  return {
    add: () => file.text,
    findUserParts: () => [],
    remove: () => "",
    formatEntries: () => file.text,
    checkHooks: (text) => (text === file.text ? "current" : "old"),
  };
}

const isBlank = (text: string): boolean => /^\s*(\{\s*\}\s*)?$/.test(text);

const planEdit = (file: string, edit: (before: string | null) => string | null): FileChange => {
  const before = readText(file) ?? null;
  return { path: file, before, after: edit(before) };
};

function describeOriginal(file: FileRegistration): OriginalFileState {
  const text = readText(file.path) ?? null;
  return {
    blank: text === null || isBlank(text) ? text : undefined,
    kept: createEditor(file).findUserParts(text ?? ""),
    madeFolder: ancestors(path.dirname(resolveWriteTarget(file.path))).findLast((dir) => !fs.existsSync(dir)),
  };
}

const withoutUnchanged = (plan: Plan): Plan => plan.filter(({ before, after }) => before !== after);

export function planInstall(workspace: Workspace, host: HostName, files: FileRegistration[]): Plan {
  const record = readInstallRecord(workspace);
  const originals: Record<string, OriginalFileState> = {
    ...Object.fromEntries(files.map((file) => [file.path, describeOriginal(file)])),
    ...record.hosts[host],
  };
  return withoutUnchanged([
    planEdit(launcherPath(workspace), () => renderLauncher(workspace)),
    planRecordUpdate(workspace, { ...record, hosts: { ...record.hosts, [host]: originals } }),
    ...files.map((file) =>
      planEdit(file.path, (before) => createEditor(file).add(before ?? "", originals[file.path]?.kept ?? [])),
    ),
  ]);
}

export function planUninstall(workspace: Workspace, host: HostName, files: FileRegistration[]): Plan {
  const record = readInstallRecord(workspace);
  const { [host]: originals = {}, ...others } = record.hosts;
  const removals = files.map((file): FileChange => {
    const { kept, blank = file.format === "whole" ? null : undefined, madeFolder } = originals[file.path] ?? {};
    const change = planEdit(file.path, (before) => {
      const editor = createEditor(file);
      // Without a record of an install, only the entries that look installed are carryover's.
      const rest = before && editor.remove(before, kept ?? editor.findUserParts(before));
      return rest !== null && isBlank(rest) && blank !== undefined ? blank : rest;
    });
    // If the path is a symlink that was broken, the install created its target, so the target is deleted.
    return change.after === null ? { ...change, path: resolveWriteTarget(file.path), prune: madeFolder } : change;
  });
  // The same host may be installed in another settings folder too.
  const otherInstalls = Object.entries(originals).filter(([file]) => !files.some((one) => one.path === file));
  const hosts = { ...others, ...(otherInstalls.length > 0 && { [host]: Object.fromEntries(otherInstalls) }) };
  const launcher = launcherPath(workspace);
  return withoutUnchanged([
    ...removals,
    planRecordUpdate(workspace, { ...record, hosts }),
    ...(Object.keys(hosts).length > 0 ? [] : [{ ...planEdit(launcher, () => null), prune: path.dirname(launcher) }]),
  ]);
}
