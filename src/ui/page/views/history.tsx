import { Changes } from "../components/changes.tsx";
import { Heading } from "../components/heading.tsx";
import { href, type Route } from "../route.ts";

export function HistoryView({ scope }: Route) {
  const isGlobal = scope === "global";
  const subject = isGlobal ? "the global notes" : "this project's memory";
  return (
    <div class="page">
      <Heading title="History" about={`Changes to ${subject}. Undo restores a forgotten note.`}>
        <a href={href({ view: "history", scope: isGlobal ? "" : "global" })}>
          {isGlobal ? "This project" : "Global notes"}
        </a>
      </Heading>
      <Changes key={scope} />
    </div>
  );
}
