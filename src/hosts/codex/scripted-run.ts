import { isFile, readRange } from "../../system/files.ts";
import { runsHeadless } from "../scripted-run.ts";

const HEADER_BYTES = 8192;

/** The transcript's first record says how Codex was started. A run that keeps no transcript is judged by its process. */
export function isScriptedRun(transcript: string | undefined): boolean {
  if (!transcript || !isFile(transcript)) return runsHeadless("codex", ["exec", "e"]);
  const header = readRange(transcript, 0, HEADER_BYTES).toString("latin1");
  return /"source": ?"(?:exec|mcp)"|"originator": ?"codex_exec"/.test(header);
}
