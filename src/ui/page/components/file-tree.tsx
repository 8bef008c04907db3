import { useState } from "preact/hooks";
import type { LoadedFile } from "../../../index.ts";
import { addTo } from "../../../system/collections.ts";
import { withCommas } from "../../../system/format.ts";
import { baseName, shortPaths } from "../paths.ts";
import { Paged } from "./controls.tsx";
import { Markdown } from "./markdown.tsx";
import { MessageText } from "./messages.tsx";

export const fileLabel = ({ path, scope }: Pick<LoadedFile, "path" | "scope">): string =>
  scope === "auto" ? baseName(path) : shortPaths(path);

const findImporter = ({ importedBy }: LoadedFile, earlier: LoadedFile[]): LoadedFile | undefined =>
  importedBy && earlier.findLast(({ path, realPath }) => [path, realPath].includes(importedBy.path));

function FileRow({ file, imports }: { file: LoadedFile; imports: Map<LoadedFile | undefined, LoadedFile[]> }) {
  const [isOpen, setOpen] = useState(false);
  const inner = imports.get(file);
  return (
    <li>
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          <i class={`swatch ${file.scope} ${file.when}`} />
          <span class="grow">
            <span class="path" title={file.path}>
              {fileLabel(file)}
            </span>{" "}
            {file.loadedBy === "carryover" && <span class="tag good">from carryover</span>}
            {file.untrusted && <span class="tag warning">untrusted</span>}
            {file.truncated && <span class="tag error">truncated</span>}{" "}
            <span class="reason">
              <MessageText text={file.reason} />
            </span>
          </span>
          <span class="muted">{file.scope}</span>
          <span class="number">{withCommas(file.tokens)}</span>
        </summary>
        {isOpen && <Markdown text={file.content} from={file.scope === "auto" ? "" : undefined} />}
      </details>
      {inner && (
        <ul>
          {inner.map((one) => (
            <FileRow key={one.path} file={one} imports={imports} />
          ))}
        </ul>
      )}
    </li>
  );
}

/**
 * Lists files in load order, with each import under the file that imports it, or else as one list with the largest
 * first. A row expands to show the text.
 */
export function FileTree({ files, size, byCost }: { files: LoadedFile[]; size: number; byCost: boolean }) {
  const imports = new Map<LoadedFile | undefined, LoadedFile[]>();
  if (byCost)
    imports.set(
      undefined,
      files.toSorted((a, b) => b.tokens - a.tokens),
    );
  else for (const [i, file] of files.entries()) addTo(imports, findImporter(file, files.slice(0, i)), file);
  return (
    <Paged items={imports.get(undefined) ?? []} size={size}>
      {(shown) => (
        <ul class="panel tree">
          {shown.map((file) => (
            <FileRow key={file.path} file={file} imports={imports} />
          ))}
        </ul>
      )}
    </Paged>
  );
}
