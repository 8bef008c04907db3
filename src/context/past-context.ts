import path from "node:path";
import { readSessionContext, type SessionContext, type SessionFile } from "../hosts/claude-code/session-context.ts";
import { isReadByAgent, isUntrusted } from "../instructions/untrusted.ts";
import { CarryoverError } from "../system/errors.ts";
import { statIfExists } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import type { Session } from "../transcripts/describe-session.ts";
import type { NoteUsage } from "../transcripts/note-uses.ts";
import { isUntrustedMemory } from "../workspace/trust.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";

export interface PastContext extends Pick<Session, "sessionId" | "at" | "title">, SessionContext {
  files: (SessionFile & { untrusted?: true; withheld?: true })[];
  host: Session["host"];
  /** The notes that it was given with a prompt or opened, in the order of first use. */
  notes: (Omit<NoteUsage, "sessions"> & { name: string; path: string; scope: "project" | "global" | "agent" })[];
}

/** Reads which files a past session loaded. Untrusted ones are marked, and are left empty if the caller is an agent. */
export async function readPastContext(
  current: Workspace,
  session: Session,
  notes: PastContext["notes"],
): Promise<PastContext> {
  const { sessionId, host, at, title, cwd } = session;
  if (host !== "claude-code" || !session.resume) {
    if (notes.length > 0) return { sessionId, host, at, title, files: [], hooks: [], startRecorded: false, notes };
    const message = `Session ${sessionId} has no Claude Code transcript, and only those record what loaded. No note was recalled or opened in it.`;
    throw new CarryoverError("not-found", message, { hint: "See `carryover sessions --host claude-code`." });
  }
  const loaded = await readSessionContext(session.path);
  const workspace = cwd && statIfExists(cwd)?.isDirectory() ? workspaceAt(current, cwd) : current;
  const files = loaded.files.map((file): PastContext["files"][number] => {
    const source = { scope: file.scope, folder: path.dirname(file.path) };
    const untrusted =
      file.scope === "auto" ? isUntrustedMemory(workspace) : isUntrusted(workspace, source, realPath(file.path));
    if (!untrusted) return file;
    return isReadByAgent(current) ? { ...file, content: "", untrusted, withheld: true } : { ...file, untrusted };
  });
  return { sessionId, host, at, title, ...loaded, files, notes };
}
