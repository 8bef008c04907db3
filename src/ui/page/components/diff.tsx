import type { Hunk } from "../../../changes/store.ts";
import { Paged } from "./controls.tsx";

export function Diff({ hunks }: { hunks: Hunk[] }) {
  const rows = hunks.flatMap(({ line, removed, added }, i) => [
    ...(line > (hunks[i - 1]?.line ?? 1) ? [<div class="at">line {line}</div>] : []),
    ...removed.map((text) => <del>{text.trimEnd()}</del>),
    ...added.map((text) => <ins>{text.trimEnd()}</ins>),
  ]);
  return (
    <Paged items={rows} size={12}>
      {(shown) => <div class="diff">{shown}</div>}
    </Paged>
  );
}
