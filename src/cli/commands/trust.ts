import { lines } from "../../terminal/layout.ts";
import { command } from "../command.ts";

export default command({
  summary: "Trust this repository's links, memory folder and hooks",
  details: [
    "Until then, carryover gives no model a file that the repository links from outside itself, uses no",
    "memory folder that the repository's settings choose, and runs none of its hooks.",
  ],
  options: { revoke: { help: "Take the trust back" } },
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
        approvedInClaudeCode && "What you approved for it in Claude Code still counts.",
      );
    }
    return lines(
      `Trusted ${root}: its links, its choice of memory folder and its hooks.`,
      ...unlocked.map((path) => `  Now in use: ${short(path)}`),
      "`carryover trust --revoke` takes that back.",
    );
  },
});
