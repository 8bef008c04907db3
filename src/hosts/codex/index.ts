import path from "node:path";
import { folderFrom, type Host, type HostPlaces, lazyReader, safeId } from "../host.ts";
import { Listing } from "../listing.ts";

const configDir = (places: HostPlaces): string => folderFrom(places, "CODEX_HOME", ".codex");
const transcriptsDir = (places: HostPlaces): string => path.join(configDir(places), "sessions");

export const codex: Host = {
  name: "codex",
  label: "Codex",
  configDir,
  transcriptsDir,
  list(places, options) {
    const listing = new Listing("codex", options);
    listing.walk(transcriptsDir(places), /\.jsonl$/, 3);
    listing.walk(path.join(configDir(places), "archived_sessions"), /\.jsonl$/, 3);
    return listing.found;
  },
  ...lazyReader(() => import("./reader.ts")),
  resumeCommand: (sessionId) => `codex resume ${safeId(sessionId)}`,
};
