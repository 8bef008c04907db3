// Reads the hooks from the settings, and decides which of them may run.
import { asObject, asObjects, asText } from "../../hosts/reading/values.ts";
import { withTimeLimit } from "../../instructions/time-limit.ts";
import { uniqueBy } from "../../system/collections.ts";
import { tryOrUndefined } from "../../system/errors.ts";
import { type JsonObject, valueAt } from "../../system/files.ts";
import { type Env, parseBoolean } from "../../workspace/machine-paths.ts";
import { findSetting, isRepositoryScope, type SettingsFile } from "../../workspace/settings.ts";
import { isTrusted } from "../../workspace/trust.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { readPluginHooks } from "./plugin-hooks.ts";

const EVENTS = ["InstructionsLoaded", "PreToolUse"] as const;
const DEFAULT_SECONDS = 600;

export interface HttpHookRequest {
  url: string;
  headers: JsonObject;
  /** The environment variables that the headers may use. */
  variables: string[];
  /** The patterns of `allowedHttpHookUrls`, if that is set. */
  allowedUrls: string[] | undefined;
}

export interface Hook {
  event: (typeof EVENTS)[number];
  matcher: string;
  type: string;
  request: HttpHookRequest | undefined;
  command: string;
  /** If set, `command` is a program that runs with these arguments and no shell. */
  args: string[] | undefined;
  /** `powershell` asks for that shell on Windows. */
  shell: string;
  timeoutSeconds: number;
  /** An `async` hook only observes. Its output cannot block or change a call. */
  isAsync: boolean;
  /** True for `onFailure: "block"`: if the hook fails, the call is denied. */
  failsClosed: boolean;
  /** The hook's `if` field: a permission rule that a call must match. */
  condition: string;
  source: SettingsFile;
  /** Environment variables that tell a plugin's hook where the plugin is. */
  env?: Record<string, string>;
}

export interface HookInput {
  cwd: string;
  env: Env;
  /** The event, as JSON. */
  payload: string;
  signal?: AbortSignal;
}

export interface HookOutput {
  /** The exit code. It is null if the hook did not finish, and then `stderr` says why. */
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Joins a list from all settings files. Returns undefined if none of them sets it. */
function mergedList(files: SettingsFile[], key: string): string[] | undefined {
  const lists = files.map(({ values }) => values[key]).filter(Array.isArray);
  return lists.length > 0 ? lists.flat().map(String) : undefined;
}

function parseRequest({ url, headers, allowedEnvVars }: JsonObject, files: SettingsFile[]): HttpHookRequest {
  const permitted = mergedList(files, "httpHookAllowedEnvVars");
  const asked = Array.isArray(allowedEnvVars) ? allowedEnvVars.map(String) : [];
  return {
    url: asText(url),
    headers: asObject(headers),
    variables: asked.filter((name) => permitted?.includes(name) ?? true),
    allowedUrls: mergedList(files, "allowedHttpHookUrls"),
  };
}

const parseHooks = (files: SettingsFile[], source: SettingsFile, events: unknown, env?: Hook["env"]): Hook[] =>
  EVENTS.flatMap((event) =>
    asObjects(valueAt(events, event)).flatMap(({ matcher, hooks }) =>
      asObjects(hooks)
        .filter(({ type, command }) => asText(type === "command" ? command : type))
        .map((hook) => ({
          event,
          source,
          env,
          type: asText(hook.type),
          request: hook.type === "http" ? parseRequest(hook, files) : undefined,
          condition: asText(hook.if),
          matcher: asText(matcher),
          command: asText(hook.command),
          args: Array.isArray(hook.args) ? hook.args.map(String) : undefined,
          shell: asText(hook.shell),
          timeoutSeconds: Number(hook.timeout) > 0 ? Math.min(Number(hook.timeout), 86_400) : DEFAULT_SECONDS,
          isAsync: hook.async === true,
          failsClosed: hook.onFailure === "block",
        })),
    ),
  );

const collectHooks = (workspace: Workspace, files: SettingsFile[]): Hook[] => [
  ...files.flatMap((file) => parseHooks(files, file, file.values.hooks)),
  ...readPluginHooks(workspace, files).flatMap(({ source, events, env }) => parseHooks(files, source, events, env)),
];

/** In both bare mode and safe mode, only managed hooks run. */
const setsBareOrSafeMode = ({ values }: SettingsFile): boolean =>
  ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"].some((name) => parseBoolean(String(valueAt(values, "env", name))));

/** An untrusted repository can neither add hooks nor switch any off. `withheld` lists its files that have hooks. */
export function readHooks(workspace: Workspace): { hooks: Hook[]; withheld: string[] } {
  const { settings, bare, safeMode } = workspace;
  const userFiles = settings.filter(({ scope }) => !isRepositoryScope(scope));
  const affectsHooks = (file: SettingsFile): boolean =>
    ["hooks", "disableAllHooks", "enabledPlugins"].some((key) => key in file.values) || setsBareOrSafeMode(file);
  const needsTrust = settings.some((file) => !userFiles.includes(file) && affectsHooks(file));
  const files = needsTrust && isTrusted(workspace, "settings") ? settings : userFiles;
  const managed = files.filter(({ scope }) => scope === "managed");
  const isOn = (among: SettingsFile[], key: string): boolean => findSetting(among, key, "boolean")?.value === true;
  if (isOn(managed, "disableAllHooks")) return { hooks: [], withheld: [] };
  const ignored = settings.filter((file) => !files.includes(file));
  const isBareOrSafe = (bare || safeMode) && !ignored.some(setsBareOrSafeMode);
  if (isBareOrSafe || isOn(files, "disableAllHooks") || isOn(managed, "allowManagedHooksOnly")) {
    return { hooks: collectHooks(workspace, managed), withheld: [] };
  }
  const withheld = ignored.filter((file) => collectHooks(workspace, [file]).length > 0);
  return { hooks: collectHooks(workspace, files), withheld: withheld.map((file) => file.path) };
}

/** A matcher is a list of names or, if it contains any other character, a regular expression. */
function matches(matcher: string, name: string): boolean {
  if (matcher === "" || matcher === "*") return true;
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|,]/).some((listed) => listed.trim() === name);
  const expression = tryOrUndefined(() => new RegExp(matcher));
  return expression !== undefined && withTimeLimit([matcher], () => expression.test(name));
}

/** Hooks with the same key are duplicates, and only one of them runs. */
export const hookKey = ({ type, request, command, args, env, isAsync, failsClosed }: Hook): string =>
  JSON.stringify([type, request, command, args, env, isAsync, failsClosed]);

/** Returns the hooks whose event and matcher apply, without duplicates. */
export function matchingHooks(hooks: Hook[], event: Hook["event"], name: string): Hook[] {
  const matching = hooks.filter((hook) => hook.event === event && matches(hook.matcher, name));
  return uniqueBy(matching, (hook) => hookKey(hook) + hook.condition);
}
