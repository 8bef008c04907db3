import path from "node:path";
import { importsOf } from "../../instructions/imports.ts";
import { loadedText } from "../../markdown/loaded-text.ts";
import { textOrEmpty, valueAt } from "../../system/files.ts";
import { realPath } from "../../system/paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HostHooks, OwnFile } from "../hooks.ts";
import { foldersFromTop, foldersOnTheWay, sampleOf, strings } from "../own-files.ts";
import { gemini } from "./index.ts";

async function namesSetIn(dir: string): Promise<string[] | undefined> {
  const text = textOrEmpty(path.join(dir, "settings.json"));
  if (!/fileName/i.test(text)) return undefined;
  const settings: unknown = (await import("jsonc-parser")).parse(text.trimStart());
  const names = strings(valueAt(settings, "context", "fileName") ?? valueAt(settings, "contextFileName"));
  return names.length > 0 ? names : undefined;
}

async function ownFiles(workspace: Workspace, touched: string[]): Promise<OwnFile[]> {
  const dir = gemini.configDir(workspace);
  const names = (await namesSetIn(path.join(workspace.cwd, ".gemini"))) ?? (await namesSetIn(dir)) ?? [];
  const folders = [dir, ...foldersFromTop(workspace), ...foldersOnTheWay(workspace, touched)];
  const files = new Set(folders.flatMap((folder) => ["GEMINI.md", ...names].map((name) => path.join(folder, name))));
  for (const file of files) {
    const text = textOrEmpty(file);
    const imports = text ? await importsOf(await loadedText(text), path.dirname(file), workspace.home) : [];
    for (const found of imports) if (found.state === "found") files.add(realPath(found.path));
  }
  return Array.from(files, (file) => ({ path: file }));
}

export const hooks: HostHooks = {
  events: {
    SessionStart: "start",
    BeforeAgent: "prompt",
    AfterTool: "touch",
    AfterAgent: "turn-end",
    SessionEnd: "session-end",
  },
  showsNotices: true,
  compactionMark: /"removeIds":\s*\[\s*"/,
  supply: {
    // Text given at the start is glued to the first prompt, and a later resume then drops that prompt.
    at: "prompt",
    touchedFiles: ({ tool_input: input }, cwd) =>
      strings(
        valueAt(input, "file_path"),
        valueAt(input, "absolute_path"),
        valueAt(input, "include"),
        valueAt(input, "paths"),
      ).map((name) => path.resolve(cwd, sampleOf(name))),
    ownFiles,
  },
};
