// Stores the text of snapshots. Full copies are preferred, since Claude Code can restore those too. Once a file's
// copies have grown large, later versions are split into chunks, and only new chunks are stored.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { CarryoverError } from "../../system/errors.ts";
import { MIB, readBytes, statIfExists } from "../../system/files.ts";
import { writePrivateFile } from "../../system/private-files.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { readUtf8File } from "../guards/file-access.ts";
import type { SessionLog, Snapshot } from "../log/log.ts";

const FULL_COPY_BYTES = 8 * MIB;
const MIN_CHUNK = 4096;
const MAX_CHUNK = 65_536;

export const copyPath = ({ configDir }: Workspace, sessionId: string, name: string): string =>
  path.join(configDir, "file-history", sessionId, path.basename(name));

export const hashContent = (content: string | Buffer | null): string =>
  content === null ? "absent" : createHash("sha256").update(content).digest("hex").slice(0, 16);

export const hashWithLf = (text: string | null): string => hashContent(text?.replaceAll("\r\n", "\n") ?? null);

/** Cuts where a rolling hash of the last 32 bytes hits a fixed value, so an insertion changes only nearby chunks. */
function splitIntoChunks(bytes: Buffer): Buffer[] {
  const chunks: Buffer[] = [];
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    const limit = Math.min(start + MAX_CHUNK, bytes.length);
    let hash = 0;
    for (end = Math.min(start + MIN_CHUNK, limit); end < limit; ) {
      hash = ((hash << 1) + Math.imul((bytes[end++] as number) + 1, 0x9e3779b1)) | 0;
      if (Math.imul(hash, 0x85ebca6b) >>> 18 === 1) break;
    }
    chunks.push(bytes.subarray(start, end));
  }
  return chunks;
}

function storeChunk(workspace: Workspace, log: SessionLog, chunk: Buffer): string {
  const digest = hashContent(chunk);
  const file = copyPath(workspace, log.sessionId, `${digest}.chunk`);
  if (!log.path) {
    if (!log.chunks.has(digest)) log.chunks.set(digest, Buffer.from(chunk));
  } else if (statIfExists(file)?.size !== chunk.length) {
    writePrivateFile(file, (mode) => fs.writeFileSync(file, chunk, { mode }));
  }
  return digest;
}

/** `fullCopy` forces a full copy, which a person can open. Without a transcript, chunks are kept in RAM instead. */
export function storeText(workspace: Workspace, log: SessionLog, file: string, text: string | null, fullCopy = false) {
  if (text === null) return {};
  const bytes = Buffer.from(text);
  const copies = new Set(log.snapshots.flatMap((snapshot) => (snapshot.path === file && snapshot.copy) || []));
  if (!log.path || (!fullCopy && copies.size > 0 && (copies.size + 1) * bytes.length > FULL_COPY_BYTES)) {
    return { chunks: splitIntoChunks(bytes).map((chunk) => storeChunk(workspace, log, chunk)) };
  }
  for (let version = copies.size + 1; ; version++) {
    const copy = copyPath(workspace, log.sessionId, `${hashContent(file)}@v${version}`);
    if (fs.existsSync(copy)) continue;
    writePrivateFile(copy, (mode) => fs.writeFileSync(copy, bytes, { mode, flag: "wx" }));
    // Claude Code gives a restored file the mode of its copy. The folder keeps the copy private.
    fs.chmodSync(copy, ((statIfExists(file)?.mode ?? 0o600) & 0o777) | 0o400);
    return { copy };
  }
}

/** Returns null if the file did not exist. */
export function readStoredText(workspace: Workspace, log: SessionLog, { copy, chunks }: Snapshot): string | null {
  const throwLost = (file: string): never => {
    throw new CarryoverError("not-found", `Its snapshot, ${file}, has been deleted or damaged.`);
  };
  if (!chunks) return copy ? (readUtf8File(copy) ?? throwLost(copy)) : null;
  const parts = chunks.map((digest) => {
    const file = copyPath(workspace, log.sessionId, `${digest}.chunk`);
    const chunk = log.chunks.get(digest) ?? readBytes(file);
    return chunk && hashContent(chunk) === digest ? chunk : throwLost(file);
  });
  return Buffer.concat(parts).toString();
}
