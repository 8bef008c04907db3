/** A rough count of a model's tokens: four ASCII characters each, or one other character. */
export function estimateTokens(text: string): number {
  const beyondAscii = (Buffer.byteLength(text) - text.length) / 2;
  return Math.ceil((text.length - beyondAscii) / 4 + beyondAscii);
}
