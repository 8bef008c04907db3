import { lines } from "../../terminal/layout.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  summary: "Trust this repository's symlinks, memory folder and hooks",
  details: [
    "Until you do, carryover ignores the repository's symlinks to outside files, any memory folder",
    "that its settings choose, and its hooks.",
  ],
  options: { revoke: { help: "Stop trusting the repository" } },
  async run({ memory, options }) {
    const { files, waiting, untrusted, memoryDir } = await memory.context({ nested: true });
    const outside = [...files, ...waiting]
      .filter((file) => file.untrusted && file.scope !== "auto")
      .map((file) => file.realPath);
    const unlocked = options.revoke ? [] : [...outside, ...(untrusted && memoryDir ? [memoryDir] : [])];
    return { ...(await memory.setTrust(!options.revoke)), unlocked };
  },
  render({ root, trusted, approvedInClaudeCode, unlocked }, { short }) {
    if (!trusted) {
      return lines(
        `carryover no longer trusts ${root}.`,
        approvedInClaudeCode && "The approval that you gave in Claude Code still applies.",
      );
    }
    return lines(
      `Trusted ${root}: its symlinks, its choice of memory folder and its hooks.`,
      ...unlocked.map((path) => `  Now in use: ${short(path)}`),
      "To undo, run `carryover trust --revoke`.",
    );
  },
});
