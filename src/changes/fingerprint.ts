const lastFiveDigits = (hash: number): string => (((hash >>> 0) % 36 ** 5) | 0).toString(36).padStart(5, "0");

/** Returns a ten-character hash that is not cryptographic. It exists because `node:crypto` is slow to load. */
export function fingerprint(text: string): string {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x5bd1e995);
    high ^= high >>> 15;
  }
  return lastFiveDigits(high) + lastFiveDigits(low);
}

/** Hashes the text after the last `---`, ignoring white space, so front matter and line ends do not matter. */
export function fingerprintBody(text: string): string {
  const fence = text.lastIndexOf("---");
  const body = fence < 0 ? text : text.slice(fence + 3);
  return fingerprint(body.replace(/\s+/g, "").normalize());
}
