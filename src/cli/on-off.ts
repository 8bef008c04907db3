import { lines } from "../terminal/layout.ts";
import { style } from "../terminal/output.ts";
import { defineCommand } from "./command.ts";

export function defineOnOffCommand(enabled: boolean) {
  const [state, opposite] = enabled ? ["on", "off"] : ["off", "on"];
  return defineCommand({
    summary: `Turn ${state} auto memory: the reading and saving of notes`,
    options: { project: { help: "Only for this project, on this machine" } },
    run: ({ memory, options }) => memory.setAutoMemory(enabled, options.project ? "project" : "user"),
    render: ({ scope, path, changed, memoryDir, overruledBy, ignored }, { short }) =>
      lines(
        `Auto memory is ${changed ? "now" : "already"} ${state} for you in ${scope === "user" ? "all projects" : "this project"} (${short(path)}).`,
        enabled
          ? "From their next session, Claude Code and carryover read and save notes."
          : `Claude Code and carryover stop reading and saving notes. Instruction files still load, and the notes stay in ${short(memoryDir)}.`,
        overruledBy &&
          style.yellow(`It is still ${opposite} here, because ${short(overruledBy)} overrides this setting.`),
        ignored && style.yellow(`This has no effect until the file is repaired. ${short(ignored)}`),
      ),
  });
}
