// Describes the sessions that a prompt matched. The search index may be out of date, so each is checked on disk first.
import fs from "node:fs";
import { loadHost } from "../hosts/host.ts";
import type { HostName } from "../hosts/names.ts";
import { copyPath, isExpired, readRetention } from "../transcripts/archive/settings.ts";
import { pickTitle, type Source, type SourceDetails } from "../transcripts/source.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { SessionTextIndex } from "./caches.ts";
import { createExcerpter } from "./excerpt.ts";
import { getSearchableText } from "./passages.ts";
import type { Ranked } from "./rank.ts";

export interface RecalledSession {
  sessionId: string;
  host: HostName;
  title: string;
  /** When it began. */
  at: string;
  /** An excerpt of the turn that matches best. */
  passage: { uuid: string; role: "user" | "assistant"; text: string };
}

/** A transcript that went missing since it was indexed counts as vanished, until a pass finds out why it is gone. */
async function isAvailable(workspace: Workspace, source: Source, { path, top }: SourceDetails): Promise<boolean> {
  const { gone, copy, key, modifiedMs } = source;
  const hasCopy = (): boolean =>
    !!copy && fs.existsSync(copyPath(workspace, copy)) && !isExpired(readRetention(workspace), modifiedMs);
  if (gone) return gone !== "early" && hasCopy();
  if (!fs.existsSync(path)) return false;
  const host = await loadHost(source.host);
  // Under another `CLAUDE_CONFIG_DIR`, for example, the transcript is not listed, so the agent could not read it.
  if (top !== host.transcriptsDir(workspace) && !hasCopy()) return false;
  // A database outlives the sessions that are deleted from it.
  return key === path || host.head({ ...source, path, bytes: 0 }).then(Boolean, () => false);
}

export async function describeRecalled(
  index: SessionTextIndex,
  workspace: Workspace,
  hits: Ranked<Source>[],
  terms: string[],
): Promise<RecalledSession[]> {
  const excerpt = createExcerpter(terms);
  const recalled: RecalledSession[] = [];
  for (const { doc, passages } of hits) {
    const { parts, turn } = index.read(() => {
      const sources = index.docs(doc.scope).filter(({ session }) => session === doc.session);
      const turns = [...passages().slice(0, 3), 0].map((start) => index.passageAt(doc, start));
      return {
        parts: sources.map((source) => ({ source, details: index.details(source) })),
        turn: turns.flatMap((one) => (one && one.role !== "heading" ? [one] : []))[0],
      };
    });
    // If the main transcript is gone, those of its subagents are hidden too.
    const needed = parts.filter(({ source, details }) => source.id === doc.id || !details.subagent);
    const available = await Promise.all(needed.map(({ source, details }) => isAvailable(workspace, source, details)));
    const details = (needed.find((one) => !one.details.subagent) ?? needed[0])?.details;
    if (!turn || !details || available.includes(false)) continue;
    recalled.push({
      sessionId: doc.session,
      host: doc.host,
      title: pickTitle(details),
      at: details.at,
      passage: { uuid: turn.uuid, role: turn.role, text: excerpt(getSearchableText(turn)).text },
    });
  }
  return recalled;
}
