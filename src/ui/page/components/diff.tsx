import type { Hunk } from "../../../changes/store.ts";
import type { ItemDiff } from "../../../index.ts";
import { shortPaths } from "../paths.ts";
import { Paged } from "./controls.tsx";

export function Diff({ hunks, size = 12 }: { hunks: Hunk[]; size?: number }) {
  const rows = hunks.flatMap(({ line, removed, added }, i) => [
    ...(line > (hunks[i - 1]?.line ?? 1) ? [<div class="at">line {line}</div>] : []),
    ...removed.map((text) => <del>{text.trimEnd()}</del>),
    ...added.map((text) => <ins>{text.trimEnd()}</ins>),
  ]);
  return (
    <Paged items={rows} size={size}>
      {(shown) => <div class="diff">{shown}</div>}
    </Paged>
  );
}

/** Shows each file's name above its diff. A file in a `folder` is named by its path there. */
export const FileDiffs = ({ files }: { files: (ItemDiff & { folder?: string })[] }) => (
  <Paged items={files} size={6}>
    {(shown) =>
      shown.map(({ folder, path, kind, hunks }) => (
        <>
          <div class="changed-file" title={path}>
            <span class="path">
              {folder && path.startsWith(folder) ? path.slice(folder.length + 1) : shortPaths(path)}
            </span>{" "}
            <span class="muted">{kind}</span>
          </div>
          <Diff hunks={hunks} />
        </>
      ))
    }
  </Paged>
);
