// Masks the history on disk again when the secret detection rules are newer than those that masked it.
import { SECRET_RULES_VERSION } from "../../secrets/version.ts";
import type { Database } from "../../system/sqlite.ts";
import { maskChanges, maskLines, needsMasking } from "../mask.ts";
import type { Change } from "../store.ts";
import { type HistoryFile, putChange, readMaskingVersion, setMaskingVersion } from "./history-file.ts";
import { saveSeenText } from "./outside-edits.ts";

/** An older release may have written to the history since it was masked. Its change would then be the newest one. */
function isOutdated(database: Database): boolean {
  const newest = database.get<{ maskedBy: number }>(
    "SELECT coalesce(json_extract(json, '$.maskedBy'), 1) AS maskedBy FROM changes ORDER BY seq DESC LIMIT 1",
  );
  return needsMasking({ maskedBy: readMaskingVersion(database) }) || (newest !== undefined && needsMasking(newest));
}

function readAll(database: Database) {
  const changes = database
    .all<{ json: string }>("SELECT json FROM changes")
    .map(({ json }): Change => JSON.parse(json));
  const seen = database.all<{ path: string; version: string; json: string }>("SELECT path, version, json FROM seen");
  return {
    changes: changes.filter(needsMasking),
    seen: seen.map(({ json, ...file }) => ({ ...file, text: JSON.parse(json) as string })),
  };
}

/** The caller must have the write lock. */
export async function remaskHistory(history: HistoryFile): Promise<void> {
  const stored = history.read((database) => (isOutdated(database) ? readAll(database) : undefined));
  if (!stored) return;
  const texts = stored.seen.map(({ text }) => text);
  const changes = await maskChanges(stored.changes, texts);
  const masked = await Promise.all(texts.map(maskLines));
  history.write((database) => {
    for (const change of changes) putChange(database, change);
    for (const [i, { path, version, text }] of stored.seen.entries()) {
      if (masked[i] !== text) saveSeenText(database, path, masked[i], version);
    }
    // The old bytes are gone only after compaction, so a run that is killed before then must be repeated.
    setMaskingVersion(database, 1);
  });
  history.compact();
  history.write((database) => setMaskingVersion(database, SECRET_RULES_VERSION));
}
