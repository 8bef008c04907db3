import type { HostPlaces } from "./places.ts";
import type { HostRetention } from "./retention.ts";
import type { HostName, Reader, Transcript } from "./transcript.ts";

export interface ListOptions {
  /** Leaves out a transcript by its key before it costs anything, with any subagents that are stored under it. */
  skip?: (key: string) => boolean;
  /** Hears of each file or folder that cannot be read, and the listing goes on. Without it, the first is thrown. */
  onProblem?: (error: Error) => void;
}

export interface Host extends Reader {
  name: HostName;
  /** As people write it: "Claude Code". */
  label: string;
  /** The folder of the user's settings. */
  configDir(places: HostPlaces): string;
  /** The top folder of transcripts. */
  transcriptsDir(places: HostPlaces): string;
  /** Further folders that `list` reads, outside the top folder. */
  otherTranscriptDirs?(places: HostPlaces): string[];
  /** Every transcript on the machine. */
  list(places: HostPlaces, options?: ListOptions): Transcript[];
  /** What to type, in the session's folder, to go on with it. */
  resumeCommand(sessionId: string): string;
  /** Only for a host that deletes old transcripts. */
  loadRetention?(): Promise<HostRetention>;
}

/** What a host adds to the name of a transcript when it compresses it. */
export const COMPRESSED = ".zst";

/** A reader whose code loads on first use, so that hooks and warm searches never pay for it. */
export const lazyReader = (load: () => Promise<{ reader: Reader }>): Reader => ({
  head: async (transcript) => (await load()).reader.head(transcript),
  async *read(transcript, cursor) {
    yield* (await load()).reader.read(transcript, cursor);
  },
});

/** A session id comes from a file, and users paste the command that holds it into a shell. */
export const safeId = (sessionId: string): string => sessionId.replace(/^-|[^\w.-]/g, "_");
