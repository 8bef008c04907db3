export function countLineEnds(text: string, start = 0, end = text.length): number {
  let count = 0;
  const part = text.slice(start, end);
  for (let at = part.indexOf("\n"); at >= 0; at = part.indexOf("\n", at + 1)) count++;
  return count;
}

export const countLines = (text: string): number => (text ? countLineEnds(text) + 1 : 0);

/** Gives the number of the line that holds an offset, from 1. Cheap for offsets that come in order. */
export function lineFinder(text: string): (offset: number) => number {
  let [at, line] = [0, 1];
  return (offset) => {
    line += offset >= at ? countLineEnds(text, at, offset) : -countLineEnds(text, offset, at);
    at = offset;
    return line;
  };
}

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, "\n");
