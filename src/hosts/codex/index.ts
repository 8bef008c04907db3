import path from "node:path";
import { CarryoverError } from "../../system/errors.ts";
import { count } from "../../system/words.ts";
import { COMPRESSED, type Host, lazyReader, safeId } from "../host.ts";
import { Listing } from "../listing.ts";
import { folderFrom, type HostPlaces } from "../places.ts";

const ROLLOUT = /\.jsonl(?:\.zst)?$/;

const configDir = (places: HostPlaces): string => folderFrom(places, "CODEX_HOME", ".codex");
const transcriptsDir = (places: HostPlaces): string => path.join(configDir(places), "sessions");
const archivedDir = (places: HostPlaces): string => path.join(configDir(places), "archived_sessions");

export const codex: Host = {
  name: "codex",
  label: "Codex",
  configDir,
  transcriptsDir,
  otherTranscriptDirs: (places) => [archivedDir(places)],
  list(places, options) {
    const listing = new Listing("codex", options);
    listing.walk(transcriptsDir(places), ROLLOUT, 3);
    listing.walk(archivedDir(places), ROLLOUT, 3);
    const plain = listing.found.filter(({ key }) => !key.endsWith(COMPRESSED));
    const keys = new Set(plain.map(({ key }) => key + COMPRESSED));
    const unread = listing.found.filter(
      ({ key }) => key.endsWith(COMPRESSED) && !keys.has(key) && !listing.skips(key.slice(0, -COMPRESSED.length)),
    );
    if (unread[0]) {
      const what = `${count(unread.length, "compressed Codex transcript")}, such as ${unread[0].path}`;
      options?.onProblem?.(new CarryoverError("unreadable", `Did not read ${what}. \`zstd -d\` unpacks one.`));
    }
    return plain;
  },
  ...lazyReader(() => import("./reader.ts")),
  resumeCommand: (sessionId) => `codex resume ${safeId(sessionId)}`,
};
