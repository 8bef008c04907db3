import path from "node:path";
import { readJsonObject, readText, statOf, valueAt } from "../../system/files.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HookEvent, HostHooks } from "../hooks.ts";
import { firstIn, foldersFromTop, strings } from "../own-files.ts";
import { isOwnHook } from "../registration.ts";
import { codex } from "./index.ts";
import { touchedFiles } from "./touched.ts";

const NAMES = ["AGENTS.override.md", "AGENTS.md"];
const DEFAULT_PROJECT_BYTES = 32 * 1024;
const DEFAULT_CAP_TOKENS = 2500;

async function ownFiles(workspace: Workspace): Promise<string[]> {
  const dir = codex.configDir(workspace);
  const toml = readText(path.join(dir, "config.toml")) ?? "";
  const config = toml.includes("project_doc_") ? (await import("smol-toml")).parse(toml.trimStart()) : {};
  const names = [...NAMES, ...strings(config.project_doc_fallback_filenames)];
  let room = Number(config.project_doc_max_bytes ?? DEFAULT_PROJECT_BYTES);
  // Of a file that Codex cuts short, the model has not had the whole.
  const fits = (file: string): boolean => {
    room -= statOf(file)?.size ?? 0;
    return room >= 0;
  };
  return [
    ...firstIn(dir, NAMES),
    ...foldersFromTop(workspace)
      .flatMap((folder) => firstIn(folder, names))
      .filter(fits),
  ];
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
