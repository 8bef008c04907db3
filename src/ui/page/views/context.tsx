import type { Context, HostName } from "../../../index.ts";
import { count } from "../../../system/format.ts";
import { Select } from "../components/controls.tsx";
import { FileTree } from "../components/file-tree.tsx";
import { Heading } from "../components/heading.tsx";
import { IndexLines } from "../components/index-lines.tsx";
import { Empty, Loaded } from "../components/messages.tsx";
import { ProblemList } from "../components/problem-list.tsx";
import { SectionSizes } from "../components/section-sizes.tsx";
import { SplitItems } from "../components/split-items.tsx";
import { sumTokens, TokenBar } from "../components/token-bar.tsx";
import { useQuery } from "../library.ts";
import { start } from "../paths.ts";
import { type Route, replaceRoute } from "../route.ts";

const DEFAULT_HOST = "claude-code";

function Index({ context: { index, files, memoryDir } }: { context: Context }) {
  const file = files.find(({ scope }) => scope === "auto");
  if (index && file) return <IndexLines index={index} content={file.content} />;
  return (
    <Empty title={memoryDir ? "No index loads" : "Auto memory is off"}>
      {memoryDir && !index ? "Each note that is saved gets a line here." : "The cause is listed under Skipped."}
    </Empty>
  );
}

function ContextDetails({ context, touch, byCost }: { context: Context; touch?: string; byCost: boolean }) {
  const { files, waiting, skipped, incomplete, untrusted, installed, touchedOutside, host = DEFAULT_HOST } = context;
  const [atStart = [], touched = []] = ["start", "touch"].map((time) => files.filter(({ when }) => when === time));
  const section = (title: string, group: Context["files"], pageSize: number) =>
    group.length > 0 && (
      <section aria-label={title}>
        <h2>
          {title} <small>{count(sumTokens(group), "token")}</small>
        </h2>
        <FileTree files={group} size={pageSize} byCost={byCost} />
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
      {!installed && host !== DEFAULT_HOST && (
        <p class="callout">
          carryover is not installed in {start.hostLabels[host]}. Run <code>carryover install {host}</code>.
        </p>
      )}
      {files.length > 0 && <TokenBar files={files} />}
      <div class="columns">
        <div>
          {section("Loads when this file is opened", touched, 40) ||
            (touch && (
              <p class="callout">
                Opening {touch} loads nothing more
                {touchedOutside && ", because it is outside the folder that the agent starts in"}.
              </p>
            ))}
          {section("Loads at the start", atStart, 40) || (
            <Empty title="Nothing loads at the start">
              {skipped.length > 0 ? (
                "The causes are listed under Skipped."
              ) : (
                <>
                  <code>carryover init</code> drafts instructions from the files in the repository.
                </>
              )}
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
          <Index context={context} />
        </section>
      </div>
    </>
  );
}

/** This has a query of its own, so that the files never wait for it and typing a path does not repeat it. */
function Sections({ host, byCost }: { host: HostName; byCost: boolean }) {
  return (
    <Loaded answer={useQuery("context", { host, sections: true })}>
      {({ sections = [] }) =>
        sections.length > 0 && (
          <div class="columns">
            <SectionSizes sections={sections} byCost={byCost} />
            {/* The savings are worked out from what Claude Code loads. */}
            {host === DEFAULT_HOST && <SplitItems />}
          </div>
        )
      }
    </Loaded>
  );
}

export function ContextView({ touch = "", sort, ...route }: Route) {
  const host = (route.host ?? DEFAULT_HOST) as HostName;
  const [file, byCost] = [touch.trim() || undefined, sort === "cost"];
  const context = useQuery("context", { host, touch: file, fromRoot: true, nested: true });
  return (
    <div class="page wide">
      <Heading
        title="Context"
        about="The files that an agent loads before your first prompt. Token counts are estimates."
      />
      <div class="context-controls">
        <Select label="Agent" value={host} options={start.hostLabels} onChange={(host) => replaceRoute({ host })} />
        <Select
          label="Sort"
          value={sort}
          options={{ "": "In load order", cost: "Most tokens first" }}
          onChange={(sort) => replaceRoute({ sort })}
        />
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
      </div>
      <Loaded answer={context}>{(value) => <ContextDetails context={value} touch={file} byCost={byCost} />}</Loaded>
      {context.value && <Sections host={host} byCost={byCost} />}
    </div>
  );
}
