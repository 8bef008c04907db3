import type { SkippedFile } from "../../../index.ts";
import { short } from "../place.ts";
import { Paged } from "./paged.tsx";
import { Advice } from "./words.tsx";

export const SkippedFiles = ({ files }: { files: SkippedFile[] }) => (
  <Paged items={files} size={10}>
    {(shown) => (
      <ul class="panel entries">
        {shown.map(({ path, importedBy, reason, fix }) => (
          <li>
            <div>
              <span class="path">{short(path)}</span>{" "}
              {importedBy && (
                <span class="reason">
                  from {short(importedBy.path)}:{importedBy.line}
                </span>
              )}
            </div>
            <Advice text={reason} fix={fix} />
          </li>
        ))}
      </ul>
    )}
  </Paged>
);
