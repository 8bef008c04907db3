import { countLineEnds } from "../../markdown/lines.ts";
import { readTextOrEmpty } from "../../system/files.ts";
import { resolveMemoryDirSetting } from "../../workspace/auto-memory.ts";
import type { Check } from "../check.ts";

/** Finds the line that an error message refers to, from the offset or the key in the message. */
function locateError(file: string, message: string): { line?: number } {
  const [, position, key] = /position (\d+)|\b(\w+) must be/.exec(message) ?? [];
  const text = readTextOrEmpty(file);
  const at = position ? text.length - text.trimStart().length + Number(position) : text.indexOf(`"${key}"`);
  return at < 0 ? {} : { line: countLineEnds(text, 0, at) + 1 };
}

export default {
  code: "bad-settings",
  severity: "error",
  *find({ workspace: { settings, home, hasHome } }) {
    for (const { path, scope, error, values } of settings) {
      if (error) {
        const lost = scope === "managed" ? "the unreadable parts" : "the whole file, hooks and permissions included";
        const message = `${error} Claude Code ignores ${lost}.`;
        const fix = "Correct the file. JSON allows no comments or trailing commas.";
        yield { path, ...locateError(path, error), message, fix };
      }
      const chosen = values.autoMemoryDirectory;
      if (hasHome && chosen && typeof chosen === "string" && !resolveMemoryDirSetting(chosen, home)) {
        const message = "autoMemoryDirectory must be a dedicated folder, absolute or under ~/. This value is ignored.";
        yield { path, ...locateError(path, message), message, fix: "Give a path such as ~/notes/my-project." };
      }
    }
  },
} satisfies Check;
