export interface Span {
  /** A description for people, such as "GitHub token" or "password in a URL". */
  kind: string;
  /** The offsets of the secret itself. The end is exclusive. */
  range: [number, number];
}

export const MASK = "[masked]";

/** Matches a sticky or global expression from an offset. */
export function matchAt(regex: RegExp, text: string, offset: number): RegExpExecArray | null {
  regex.lastIndex = offset;
  return regex.exec(text);
}
