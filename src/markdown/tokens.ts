/** Uses the UTF-8 length: an ASCII character is 1/4 of a token, "é" is 5/8, "中" is 1 and an emoji is 5/4. */
export function estimateFractionalTokens(text: string): number {
  const beyondAscii = (Buffer.byteLength(text) - text.length) / 2;
  return (text.length - beyondAscii) / 4 + beyondAscii;
}

export const estimateTokens = (text: string): number => Math.ceil(estimateFractionalTokens(text));
