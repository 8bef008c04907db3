import { Heading } from "../components/heading.tsx";
import { Markdown } from "../components/markdown.tsx";
import { Matches } from "../components/matches.tsx";
import { Empty, Loaded, MessageText } from "../components/messages.tsx";
import { useQuery } from "../library.ts";
import { shortPaths } from "../paths.ts";
import { href, type Route } from "../route.ts";

/** Shows the instruction file that a search hit is in. */
export const InstructionsView = ({ file: path = "" }: Route) => (
  <div class="page">
    <Loaded answer={useQuery("context", { nested: true })}>
      {({ files, waiting }) => {
        const file = [...files, ...waiting].find((one) => one.path === path);
        return file ? (
          <>
            <Heading title={shortPaths(path)} about={<MessageText text={file.reason} />}>
              <a href={href({ view: "context" })}>Everything that loads</a>
            </Heading>
            <Matches>
              <Markdown text={file.content} />
            </Matches>
          </>
        ) : (
          <Empty title="There is no such instruction file">Context lists the files that load.</Empty>
        );
      }}
    </Loaded>
  </div>
);
