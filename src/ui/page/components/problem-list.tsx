import type { Finding, SkippedFile } from "../../../index.ts";
import { shortPaths } from "../paths.ts";
import { Paged } from "./controls.tsx";
import { Advice, MessageText } from "./messages.tsx";

type Problem = Pick<SkippedFile, "path" | "importedBy" | "fix"> & Partial<Finding> & { message: string };

export const ProblemList = ({ problems, size }: { problems: Problem[]; size: number }) => (
  <Paged items={problems} size={size}>
    {(shown) => (
      <ul class="panel entries">
        {shown.map(({ severity, path, line, importedBy, message, fix }) => (
          <li>
            <div>
              {severity && <span class={`tag ${severity}`}>{severity}</span>}{" "}
              <span class="path">{line ? `${shortPaths(path)}:${line}` : shortPaths(path)}</span>{" "}
              {importedBy && <span class="reason">{`from ${shortPaths(importedBy.path)}:${importedBy.line}`}</span>}
            </div>
            <p>
              <MessageText text={message} />
            </p>
            {fix && (
              <p class="muted">
                <Advice text={fix} />
              </p>
            )}
          </li>
        ))}
      </ul>
    )}
  </Paged>
);
