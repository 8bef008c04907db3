import type { NoteHit } from "../../../index.ts";

/** An excerpt, with the ranges that match marked. */
export const MarkedText = ({ text, matches }: { text: string; matches: NoteHit["matches"] }) => (
  <>
    {matches.map(([start, end], i) => (
      <>
        {text.slice(matches[i - 1]?.[1] ?? 0, start)}
        <mark>{text.slice(start, end)}</mark>
      </>
    ))}
    {text.slice(matches.at(-1)?.[1] ?? 0)}
  </>
);
