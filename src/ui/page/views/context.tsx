import type { Context } from "../../../index.ts";
import { count } from "../../../system/format.ts";
import { FileTree } from "../components/file-tree.tsx";
import { Heading } from "../components/heading.tsx";
import { IndexLines } from "../components/index-lines.tsx";
import { Empty, Loaded } from "../components/messages.tsx";
import { ProblemList } from "../components/problem-list.tsx";
import { sumTokens, TokenBar } from "../components/token-bar.tsx";
import { useQuery } from "../library.ts";
import { type Route, replaceRoute } from "../route.ts";

function ContextDetails({ context, touch }: { context: Context; touch?: string }) {
  const { files, waiting, skipped, index, memoryDir, incomplete, untrusted } = context;
  const [atStart = [], touched = []] = ["start", "touch"].map((time) => files.filter(({ when }) => when === time));
  const section = (title: string, group: Context["files"], pageSize: number) =>
    group.length > 0 && (
      <section aria-label={title}>
        <h2>
          {title} <small>{count(sumTokens(group), "token")}</small>
        </h2>
        <FileTree files={group} size={pageSize} />
      </section>
    );
  return (
    <>
      {(untrusted || [...files, ...waiting].some((file) => file.untrusted)) && (
        <p class="callout warning">
          This repository points to files outside the project. carryover does not give them to a model until you run{" "}
          <code>carryover trust</code>.
        </p>
      )}
      {files.length > 0 && <TokenBar files={files} />}
      <div class="columns">
        <div>
          {section("Loads when this file is opened", touched, 40) ||
            (touch && <p class="callout">Opening {touch} loads nothing more.</p>)}
          {section("Loads at the start", atStart, 40) || (
            <Empty title="Nothing loads at the start">
              <code>carryover init</code> drafts instructions from the files in the repository.
            </Empty>
          )}
          {section("Loads when a matching file is opened", waiting, 12)}
          {incomplete && <p class="callout warning">There are too many folders below to search them all.</p>}
          {skipped.length > 0 && (
            <section aria-label="Skipped">
              <h2>
                Skipped <small>{count(skipped.length, "file")}</small>
              </h2>
              <ProblemList problems={skipped.map((file) => ({ ...file, message: file.reason }))} size={10} />
            </section>
          )}
        </div>
        <section aria-label="Index">
          <h2>Index of notes</h2>
          {index ? (
            <IndexLines index={index} content={files.find(({ scope }) => scope === "auto")?.content ?? ""} />
          ) : (
            <Empty title={memoryDir ? "No index loads" : "Auto memory is off"}>
              {memoryDir ? "Each note that is saved gets a line here." : "The cause is listed under Skipped."}
            </Empty>
          )}
        </section>
      </div>
    </>
  );
}

export function ContextView({ touch = "" }: Route) {
  const file = touch.trim() || undefined;
  const context = useQuery("context", { touch: file, nested: true });
  return (
    <div class="page wide">
      <Heading
        title="Context"
        about="The files that an agent loads before your first prompt. Token counts are estimates."
      >
        <label class="touch">
          If the agent opens
          <input
            class="path"
            placeholder="src/api/orders.ts"
            spellcheck={false}
            value={touch}
            onInput={(event) => replaceRoute({ touch: event.currentTarget.value })}
          />
        </label>
      </Heading>
      <Loaded answer={context}>{(value) => <ContextDetails context={value} touch={file} />}</Loaded>
    </div>
  );
}
