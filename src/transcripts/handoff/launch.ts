// Decides how a host is started to continue a session. The command line runs it.
import fs from "node:fs";
import path from "node:path";
import { type HostLaunch, resumeArgv } from "../../hosts/host.ts";
import { HOSTS, type HostName } from "../../hosts/index.ts";
import { CarryoverError } from "../../system/errors.ts";
import { acceptsLineBreaks, findProgram } from "../../system/programs.ts";
import { findProject } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { writeBriefFile } from "./brief-file.ts";
import type { Handoff } from "./handoff.ts";

export interface Launch extends HostLaunch {
  program: string;
  cwd: string;
  isResume: boolean;
  /** Call this when the host has exited. */
  cleanUp(): void;
}

/** Its own host resumes a session, unless `fresh` is set or the transcript is gone. Otherwise it writes the brief's file. */
export function prepareLaunch(workspace: Workspace, handoff: Handoff, name: HostName, fresh = false): Launch {
  const host = HOSTS[name];
  const program = findProgram(host.program, workspace.env);
  if (!program) {
    throw new CarryoverError("not-found", `${host.label} is not installed: \`${host.program}\` is not on the PATH.`, {
      hint: "Install it, name another host, or add --print and give the brief to an agent yourself.",
    });
  }
  const folder = handoff.cwd ?? workspace.cwd;
  const isResume = name === handoff.host && handoff.resume !== null && !fresh;
  const exists = fs.existsSync(folder);
  const isThisProject = handoff.project === workspace.root;
  if (!exists && (isResume || !isThisProject)) {
    throw new CarryoverError("not-found", `The session's folder, ${folder}, no longer exists.`, {
      hint: isThisProject ? "Add --fresh to start a new session here on its brief." : "Add --print to get its brief.",
    });
  }
  if (isResume)
    return { program, args: resumeArgv(host, handoff.sessionId).slice(1), cwd: folder, isResume, cleanUp() {} };

  // Work that is not committed exists only in the session's own checkout.
  const cwd = exists && findProject(folder).checkout !== workspace.checkout ? folder : workspace.cwd;
  const brief = writeBriefFile(workspace, handoff.sessionId, handoff.text);
  const { args: given, env } = host.startOnBrief(brief, workspace.env);
  const args = acceptsLineBreaks(program) ? given : given.map((arg) => arg.replaceAll("\n", " "));
  const cleanUp = (): void => fs.rmSync(path.dirname(brief.file), { recursive: true, force: true });
  return { program, args, env: { ...env, CARRYOVER_BRIEF: brief.file }, cwd, isResume, cleanUp };
}
