import { commonHookFormat } from "../common-hook-format.ts";
import type { HostHooks } from "../hooks.ts";
import { asText } from "../reading/values.ts";

const common = commonHookFormat({
  sessionStart: "start",
  beforeSubmitPrompt: "prompt",
  postToolUse: "touch",
  preCompact: "reset",
  stop: "turn-end",
  sessionEnd: "session-end",
});

export const hooks: HostHooks = {
  events: common.events,
  decode(input, env) {
    // A tool's event has the folder of its command in `cwd`. On Windows, a root begins with `/c:/`.
    const cwd = asText([input.workspace_roots].flat()[0]).replace(/^\/(?=[a-z]:)/i, "") || env.CURSOR_PROJECT_DIR;
    const session_id = input.conversation_id ?? input.session_id;
    const event = common.decode({ ...input, session_id, cwd, scripted: input.is_background_agent }, env);
    // A window with no folder has no project.
    return event?.cwd ? { ...event, isCompaction: event.kind === "reset" } : undefined;
  },
  encode: ({ context }) => ({ additional_context: context }),
  async isScripted() {
    const { runsHeadless } = await import("../scripted-run.ts");
    return ["cursor-agent", "agent"].some((program) => runsHeadless(program, ["-p", "--print"]));
  },
  answersAfterTool: true,
  showsNotices: false,
  instructions: {
    at: "start",
    outlastsReset: true,
    load: async () => (await import("./instructions.ts")).instructions,
  },
};
