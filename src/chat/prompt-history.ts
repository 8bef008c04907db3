// Keeps typed prompts in Claude Code's `history.jsonl`, so that the up arrow finds them in both programs.
import fs from "node:fs";
import path from "node:path";
import { parseRecord } from "../hosts/reading/values.ts";
import { MIB, statIfExists } from "../system/files.ts";
import { readJsonLines } from "../system/json-lines.ts";
import { appendJsonLines } from "../system/private-files.ts";
import type { Workspace } from "../workspace/workspace.ts";

const TAIL_BYTES = 4 * MIB;

const historyFile = ({ configDir }: Workspace): string => path.join(configDir, "history.jsonl");

export function savePrompt(workspace: Workspace, sessionId: string, display: string): void {
  const record = { display, pastedContents: {}, timestamp: Date.now(), project: workspace.cwd, sessionId };
  appendJsonLines(historyFile(workspace), [record]);
}

/** Returns the prompts that were typed in this folder, newest first. */
export function readSavedPrompts(workspace: Workspace): string[] {
  const stats = statIfExists(historyFile(workspace));
  if (!stats?.isFile()) return [];
  const typed: string[] = [];
  const fd = fs.openSync(historyFile(workspace), "r");
  try {
    for (const { bytes } of readJsonLines(fd, Math.max(0, stats.size - TAIL_BYTES), stats.size)) {
      const { display, project } = parseRecord(bytes.toString()) ?? {};
      if (project === workspace.cwd && typeof display === "string") typed.push(display);
    }
  } finally {
    fs.closeSync(fd);
  }
  return [...new Set(typed.reverse())];
}
