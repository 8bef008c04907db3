// Which hooks the settings ask for, and which of them may run.
import { asObject, asObjects, asText } from "../hosts/reading/values.ts";
import { withTimeLimit } from "../instructions/bounded.ts";
import { orNothing } from "../system/errors.ts";
import { type JsonObject, valueAt } from "../system/files.ts";
import { type Env, switchOf } from "../workspace/places.ts";
import { isRepositoryScope, type SettingsFile, settingOf } from "../workspace/settings.ts";
import { isTrusted } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { pluginHooks } from "./plugin-hooks.ts";

const EVENTS = ["InstructionsLoaded", "PreToolUse"] as const;
const DEFAULT_SECONDS = 600;

/** What a hook of type `http` sends. */
export interface HookRequest {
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
  request: HookRequest | undefined;
  command: string;
  /** With these, the command is a program and no shell is used. */
  args: string[] | undefined;
  seconds: number;
  /** An `async` hook only observes: its answer decides nothing. */
  isAsync: boolean;
  /** Its `onFailure` is `block`. */
  failsClosed: boolean;
  /** Its `if`: a permission rule that a call must match. */
  condition: string;
  source: SettingsFile;
  /** What a plugin's hook is told of its plugin. */
  env?: Record<string, string>;
}

/** The input of one run of a hook. */
export interface HookInput {
  cwd: string;
  env: Env;
  /** The event, as JSON. */
  payload: string;
  signal?: AbortSignal;
}

export interface Outcome {
  /** The exit code. It is null if the hook did not finish, and then `stderr` says why. */
  status: number | null;
  stdout: string;
  stderr: string;
}

/** A list that all settings files add to. Undefined if none sets it. */
function mergedList(files: SettingsFile[], key: string): string[] | undefined {
  const lists = files.map(({ values }) => values[key]).filter(Array.isArray);
  return lists.length > 0 ? lists.flat().map(String) : undefined;
}

function requestOf({ url, headers, allowedEnvVars }: JsonObject, files: SettingsFile[]): HookRequest {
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
          request: hook.type === "http" ? requestOf(hook, files) : undefined,
          condition: asText(hook.if),
          matcher: asText(matcher),
          command: asText(hook.command),
          args: Array.isArray(hook.args) ? hook.args.map(String) : undefined,
          seconds: Number(hook.timeout) > 0 ? Math.min(Number(hook.timeout), 86_400) : DEFAULT_SECONDS,
          isAsync: hook.async === true,
          failsClosed: hook.onFailure === "block",
        })),
    ),
  );

const hooksIn = (workspace: Workspace, files: SettingsFile[]): Hook[] => [
  ...files.flatMap((file) => parseHooks(files, file, file.values.hooks)),
  ...pluginHooks(workspace, files).flatMap(({ source, events, env }) => parseHooks(files, source, events, env)),
];

/** Whether `file` asks for bare or safe mode, either of which leaves only managed hooks. */
const asksForMode = ({ values }: SettingsFile): boolean =>
  ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"].some((name) => switchOf(String(valueAt(values, "env", name))));

/** `withheld` names the repository's files whose hooks wait for trust. Until then they cannot switch others off either. */
export function readHooks(workspace: Workspace): { hooks: Hook[]; withheld: string[] } {
  const { settings, bare, safeMode } = workspace;
  const own = settings.filter(({ scope }) => !isRepositoryScope(scope));
  const bearsOnHooks = (file: SettingsFile): boolean =>
    ["hooks", "disableAllHooks", "enabledPlugins"].some((key) => key in file.values) || asksForMode(file);
  const asksForTrust = settings.some((file) => !own.includes(file) && bearsOnHooks(file));
  const files = asksForTrust && isTrusted(workspace, "settings") ? settings : own;
  const managed = files.filter(({ scope }) => scope === "managed");
  const isOn = (among: SettingsFile[], key: string): boolean => settingOf(among, key, "boolean")?.value === true;
  if (isOn(managed, "disableAllHooks")) return { hooks: [], withheld: [] };
  const ignored = settings.filter((file) => !files.includes(file));
  const isPlain = (bare || safeMode) && !ignored.some(asksForMode);
  if (isPlain || isOn(files, "disableAllHooks") || isOn(managed, "allowManagedHooksOnly")) {
    return { hooks: hooksIn(workspace, managed), withheld: [] };
  }
  const withheld = ignored.filter((file) => hooksIn(workspace, [file]).length > 0);
  return { hooks: hooksIn(workspace, files), withheld: withheld.map((file) => file.path) };
}

/** A matcher is a list of names or, if it holds any other character, a regular expression. */
function matches(matcher: string, name: string): boolean {
  if (matcher === "" || matcher === "*") return true;
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|,]/).some((listed) => listed.trim() === name);
  const expression = orNothing(() => new RegExp(matcher));
  return expression !== undefined && withTimeLimit([matcher], () => expression.test(name));
}

/** Hooks with the same identity run once. */
export const identityOf = ({ type, request, command, args, env, isAsync, failsClosed }: Hook): string =>
  JSON.stringify([type, request, command, args, env, isAsync, failsClosed]);

/** The hooks for one event, each once. */
export function hooksFor(hooks: Hook[], event: Hook["event"], name: string): Hook[] {
  const matching = hooks.filter((hook) => hook.event === event && matches(hook.matcher, name));
  return [...new Map(matching.map((hook) => [identityOf(hook) + hook.condition, hook])).values()];
}
