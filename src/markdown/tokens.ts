/** Counts one token for every four ASCII characters, and one for each other character. */
export function estimateTokens(text: string): number {
  const beyondAscii = (Buffer.byteLength(text) - text.length) / 2;
  return Math.ceil((text.length - beyondAscii) / 4 + beyondAscii);
}
