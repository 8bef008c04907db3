import type { Explanation } from "../context/explanation.ts";
import { why as explain } from "../context/why.ts";
import type { Memory } from "./api.ts";
import { createContextLoader } from "./context.ts";
import { openFolderToReport } from "./note-folders.ts";
import type { Runtime } from "./runtime.ts";

/** In a larger folder, comparing every note would take too long, so only the instruction files are compared. */
const MAX_NOTES_TO_COMPARE = 500;

export async function why(runtime: Runtime, ...[query, options]: Parameters<Memory["why"]>): Promise<Explanation[]> {
  const [workspace, touched] = [runtime.workspace(), [options?.touch ?? []].flat()];
  const notes = await openFolderToReport(runtime, workspace);
  const load = await createContextLoader(runtime, workspace, notes, options?.host);
  const explanations = await explain({ workspace, notes, touched, load }, query);
  // The checks read what Claude Code loads, and the permission rules are in its syntax.
  if (!explanations.some(({ host, line, reaches }) => host === "claude-code" && line && reaches !== "never"))
    return explanations;
  const { readProjectMemory } = await import("../doctor/project-memory.ts");
  const { adviseOnLine } = await import("../doctor/advise-on-lines.ts");
  const memory = await readProjectMemory(workspace, notes, { maxFiles: MAX_NOTES_TO_COMPARE });
  return explanations.map((one) => adviseOnLine(memory, one));
}
