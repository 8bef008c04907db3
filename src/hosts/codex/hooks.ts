import path from "node:path";
import { type JsonObject, readJsonObject, readText, statOf, valueAt } from "../../system/files.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HookEvent, HostHooks, OwnFile } from "../hooks.ts";
import { firstIn, foldersFromTop, strings } from "../own-files.ts";
import { isOwnHook } from "../registration.ts";
import { codex } from "./index.ts";
import { touchedFiles } from "./touched.ts";

const NAMES = ["AGENTS.override.md", "AGENTS.md"];
const DEFAULT_PROJECT_BYTES = 32 * 1024;
const DEFAULT_CAP_TOKENS = 2500;

async function configIn(dir: string): Promise<JsonObject> {
  const toml = readText(path.join(dir, "config.toml")) ?? "";
  return toml.includes("project_doc_") ? (await import("smol-toml")).parse(toml.trimStart()) : {};
}

async function ownFiles(workspace: Workspace): Promise<OwnFile[]> {
  const dir = codex.configDir(workspace);
  const config = await configIn(dir).catch((): JsonObject => ({}));
  const names = [...NAMES, ...strings(config.project_doc_fallback_filenames)];
  let room = Number(config.project_doc_max_bytes ?? DEFAULT_PROJECT_BYTES);
  const files: OwnFile[] = firstIn(dir, NAMES).map((file) => ({ path: file }));
  for (const file of foldersFromTop(workspace).flatMap((folder) => firstIn(folder, names))) {
    const size = statOf(file)?.size ?? 0;
    if (room > 0) files.push({ path: file, cutAt: size > room ? room : undefined });
    room -= size;
  }
  return files;
}

/** The registration sets the cap, in tokens of four bytes, and 0 lifts it. */
function cap(workspace: Workspace, event: HookEvent): number | undefined {
  const groups = valueAt(
    readJsonObject(path.join(codex.configDir(workspace), "hooks.json")),
    "hooks",
    event.hook_event_name,
  );
  const own = [groups]
    .flat()
    .flatMap((group) => valueAt(group, "hooks"))
    .find(isOwnHook);
  return 4 * Number(valueAt(own, "additionalContextLimit") ?? DEFAULT_CAP_TOKENS) || undefined;
}

export const hooks: HostHooks = {
  events: {
    SessionStart: "start",
    SubagentStart: "start",
    UserPromptSubmit: "prompt",
    PostToolUse: "touch",
    Stop: "turn-end",
    SessionEnd: "session-end",
  },
  showsNotices: false,
  supply: { at: "start", cap, touchedFiles, ownFiles },
};
