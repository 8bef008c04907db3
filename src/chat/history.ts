// Typed prompts, in Claude Code's `history.jsonl`, so that each program's up arrow has the other's too.
import fs from "node:fs";
import path from "node:path";
import { parseRecord } from "../hosts/reading/values.ts";
import { appendLines } from "../system/append.ts";
import { MIB, statOf } from "../system/files.ts";
import { readJsonLines } from "../system/lines.ts";
import type { Workspace } from "../workspace/workspace.ts";

const TAIL_BYTES = 4 * MIB;

const fileOf = ({ configDir }: Workspace): string => path.join(configDir, "history.jsonl");

export function addToHistory(workspace: Workspace, sessionId: string, display: string): void {
  appendLines(fileOf(workspace), [
    { display, pastedContents: {}, timestamp: Date.now(), project: workspace.cwd, sessionId },
  ]);
}

/** What was typed in this folder, newest first. */
export function readHistory(workspace: Workspace): string[] {
  const stats = statOf(fileOf(workspace));
  if (!stats?.isFile()) return [];
  const typed: string[] = [];
  const fd = fs.openSync(fileOf(workspace), "r");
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
