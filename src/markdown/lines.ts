export function countLineEnds(text: string, start = 0, end = text.length): number {
  let count = 0;
  for (let i = start; i < end; i++) if (text.charCodeAt(i) === 10) count++;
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
