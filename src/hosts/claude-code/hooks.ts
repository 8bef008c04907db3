import type { HostHooks } from "../hooks.ts";

export const hooks: HostHooks = {
  events: { SessionStart: "start", UserPromptSubmit: "prompt", Stop: "turn-end", SessionEnd: "session-end" },
  launchFolderVariable: "CLAUDE_PROJECT_DIR",
  showsNotices: true,
};
