// Finds the transcript to resume.
import path from "node:path";
import claudeCode from "../../hosts/claude-code/index.ts";
import { TranscriptCollector } from "../../hosts/listing.ts";
import type { Transcript } from "../../hosts/transcript.ts";
import { CarryoverError } from "../../system/errors.ts";
import { claudeProjectDir } from "../../workspace/auto-memory.ts";
import { findProject } from "../../workspace/project.ts";
import { pathToSlug } from "../../workspace/slug.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { findFormerRoot } from "./moved-project.ts";

/** Two projects can share a transcript folder, so the recorded `cwd` decides, unless `relink` moved the file here. */
async function belongsToProject(workspace: Workspace, transcript: Transcript): Promise<boolean> {
  const { cwd, subagent } = await claudeCode.head(transcript);
  if (!cwd || subagent) return false;
  const isHere = path.dirname(transcript.path) === claudeProjectDir(workspace, workspace.cwd);
  if (findProject(cwd).root === workspace.root || (isHere && pathToSlug(cwd) !== pathToSlug(workspace.cwd)))
    return true;
  return findFormerRoot(workspace, transcript.path, cwd) !== undefined;
}

async function findLatest(workspace: Workspace): Promise<string> {
  const listing = new TranscriptCollector("claude-code");
  listing.walk(claudeProjectDir(workspace, workspace.cwd), /\.jsonl$/, 0);
  for (const transcript of listing.found.sort((a, b) => b.modifiedMs - a.modifiedMs)) {
    if (await belongsToProject(workspace, transcript)) return transcript.path;
  }
  throw new CarryoverError("not-found", `There is no session to continue in ${workspace.cwd}.`, {
    hint: "Start a new one, or resume one that `carryover sessions` lists.",
  });
}

/** Finds the transcript of this project whose session id is or begins with `id`. Without `id`, finds the latest. */
export async function findTranscript(workspace: Workspace, id: string | undefined): Promise<string> {
  if (id === undefined) return findLatest(workspace);
  const skip = (file: string): boolean => !id || !path.basename(file).startsWith(id);
  const found: Transcript[] = [];
  for (const transcript of claudeCode.list(workspace, { skip, onProblem() {} })) {
    if (await belongsToProject(workspace, transcript)) found.push(transcript);
  }
  const match = found.find((transcript) => found.length === 1 || path.parse(transcript.path).name === id);
  if (match) return match.path;
  const hint = "Give more of the id.";
  if (found.length > 1) throw new CarryoverError("bad-input", `${found.length} sessions begin with "${id}".`, { hint });
  throw new CarryoverError("not-found", `This project has no session "${id}" in Claude Code's format.`, {
    hint: "`carryover sessions` lists them.",
  });
}
