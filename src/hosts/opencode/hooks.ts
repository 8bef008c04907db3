import path from "node:path";
import { valueAt } from "../../system/files.ts";
import { switchOf } from "../../workspace/places.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { touchedFiles as patchedFiles } from "../codex/touched.ts";
import type { HostHooks, OwnFile } from "../hooks.ts";
import { firstIn, foldersFromTop, foldersOnTheWay, strings } from "../own-files.ts";
import { opencode } from "./index.ts";

function ownFiles(workspace: Workspace, touched: string[]): OwnFile[] {
  const { env, home } = workspace;
  const readsClaude = !switchOf(env.OPENCODE_DISABLE_CLAUDE_CODE) && !switchOf(env.OPENCODE_DISABLE_CLAUDE_CODE_PROMPT);
  const names = readsClaude ? ["AGENTS.md", "CLAUDE.md"] : ["AGENTS.md"];
  const user = [
    ...firstIn(opencode.configDir(workspace), ["AGENTS.md"]),
    ...firstIn(path.join(home, ".claude"), names.slice(1)),
  ];
  // At the start, the first name that is found anywhere on the way down is the only one that counts.
  const project = names
    .map((name) => foldersFromTop(workspace).flatMap((dir) => firstIn(dir, [name])))
    .find((files) => files.length > 0);
  return [
    ...user.slice(0, 1),
    ...(project ?? []),
    ...foldersOnTheWay(workspace, touched).flatMap((dir) => firstIn(dir, names)),
  ].map((file) => ({ path: file }));
}

/** OpenCode runs no commands as hooks. Its plugin (plugin.ts) sends these events, named as Claude Code names them. */
export const hooks: HostHooks = {
  events: { SessionStart: "start", UserPromptSubmit: "prompt", PostToolUse: "touch", Stop: "turn-end" },
  showsNotices: true,
  supply: {
    at: "start",
    everyTime: true,
    touchedFiles: (event, cwd) => [
      ...strings(valueAt(event.tool_input, "filePath")).map((name) => path.resolve(cwd, name)),
      ...patchedFiles({ ...event, tool_input: valueAt(event.tool_input, "patchText") }, cwd),
    ],
    ownFiles,
  },
};
