import path from "node:path";
import { type Host, lazyReader } from "../host.ts";
import { TranscriptCollector } from "../listing.ts";
import { hooks } from "./hooks.ts";
import { configDir, EVENTS_FILE, transcriptsDir } from "./paths.ts";

export default {
  name: "copilot",
  label: "Copilot CLI",
  program: "copilot",
  variables: ["COPILOT_HOME"],
  configDir,
  transcriptsDir,
  list(machine, options) {
    const listing = new TranscriptCollector("copilot", options);
    for (const entry of listing.entries(transcriptsDir(machine))) {
      // Early releases wrote one file for a session, where later ones write a folder.
      const file = entry.endsWith(".jsonl") ? entry : entry + path.sep + EVENTS_FILE;
      if (!listing.skips(file)) listing.add(file);
    }
    return listing.found;
  },
  storesOf({ path: file }) {
    const entry = path.basename(file) === EVENTS_FILE ? path.dirname(file) : file;
    return [entry, path.join(entry, "../../session-store.db")];
  },
  ...lazyReader(() => import("./reader.ts")),
  resumeArgs: (sessionId) => [`--resume=${sessionId}`],
  // Copilot CLI gives its model only the path of a file that a prompt mentions.
  startOnBrief: ({ file, prompt }) => ({ args: [`--add-dir=${path.dirname(file)}`, "--interactive", prompt] }),
  hooks,
  loadRegistration: async () => (await import("./registration.ts")).registration,
} satisfies Host;
