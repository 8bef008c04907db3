import type { LoadedFile, Scope } from "../../../index.ts";
import { count, withCommas } from "../../../system/format.ts";
import { fileLabel } from "./file-tree.tsx";

const SCOPES: Scope[] = ["managed", "user", "project", "local", "auto", "global"];

export const sumTokens = (parts: { tokens: number }[]): number => parts.reduce((sum, { tokens }) => sum + tokens, 0);

/** Shows each file's share of the tokens, coloured by scope. */
export function TokenBar({ files }: { files: LoadedFile[] }) {
  const total = sumTokens(files);
  const touched = files.filter(({ when }) => when === "touch");
  const filesIn = (scope: Scope) => files.filter((file) => file.scope === scope);
  const legendItem = (kind: string, label: string, group: LoadedFile[]) =>
    group.length > 0 && (
      <li>
        <i class={`swatch ${kind}`} /> {label} <span class="muted">{withCommas(sumTokens(group))}</span>
      </li>
    );
  return (
    <figure class="budget">
      <figcaption>
        <strong>{withCommas(total - sumTokens(touched))}</strong> tokens at the start, from{" "}
        {count(files.length - touched.length, "file")}
        {touched.length > 0 && `, and ${count(sumTokens(touched), "more token")} when the file is opened`}
      </figcaption>
      <div class="bar" role="img" aria-label="Each file's share of the tokens">
        {files.map(({ path, scope, when, tokens }) => (
          <span
            class={`${scope} ${when}`}
            style={{ flexGrow: tokens }}
            title={`${fileLabel({ path, scope })}: ${count(tokens, "token")}`}
          >
            <span class="name">
              <bdi>{fileLabel({ path, scope })}</bdi>
            </span>
          </span>
        ))}
      </div>
      <ul class="legend">
        {SCOPES.map((scope) => legendItem(scope, scope, filesIn(scope)))}
        {legendItem("touch", "loaded on opening the file", touched)}
      </ul>
    </figure>
  );
}
