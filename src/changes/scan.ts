import type { Secret } from "../secrets/index.ts";

const MAX_CACHED_SCANS = 8;
/** A prompt hook opens the store only to read notes, so the scanner is loaded on first use. */
let scanner: typeof import("../secrets/index.ts") | undefined;
const recentScans = new Map<string, Secret[]>();

/** The cache helps because one save masks the index three times, and the previous save scanned its old text. */
export async function findSecretsCached(text: string): Promise<Secret[]> {
  scanner ??= await import("../secrets/index.ts");
  const scan = recentScans.get(text) ?? (await scanner.findSecrets(text));
  if (recentScans.size >= MAX_CACHED_SCANS) recentScans.clear();
  recentScans.set(text, scan);
  return scan;
}
