export interface Span {
  /** In words: "GitHub token", "password in a URL". */
  kind: string;
  /** Offsets of the secret itself, the end excluded. */
  range: [number, number];
}

export const MASK = "[masked]";

/** Matches a sticky or global expression from an offset. */
export function matchAt(regex: RegExp, text: string, offset: number): RegExpExecArray | null {
  regex.lastIndex = offset;
  return regex.exec(text);
}
