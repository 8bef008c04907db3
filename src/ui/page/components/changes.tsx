import { useRef, useState } from "preact/hooks";
import type { Change } from "../../../index.ts";
import { type Outcome, undo, useAction } from "../actions.ts";
import { keepFocus } from "../keep-focus.ts";
import { currentOwner, useQuery } from "../library.ts";
import { abbreviateHome } from "../paths.ts";
import { shownScope } from "../route.ts";
import { useRememberedCount } from "../scroll-restoration.ts";
import { Button } from "./controls.tsx";
import { Dialog } from "./dialog.tsx";
import { FileDiffs } from "./diff.tsx";
import { Age, Alert, Empty, Loaded } from "./messages.tsx";

const PAGE_SIZE = 20;

function ChangeCard({ change, wasUndone }: { change: Change; wasUndone: boolean }) {
  const { id, at, actor, host, project, action, files } = change;
  const { run, error } = useAction();
  const [isAsking, setAsking] = useState(false);
  const card = useRef<HTMLLIElement>(null);
  // The button goes at once, and not only when the history has been read again.
  const [justUndone, setJustUndone] = useState<Change>();
  const undone = wasUndone || justUndone === change;
  async function undoChange(): Promise<Outcome> {
    const outcome = await undo(currentOwner(), id);
    setJustUndone(change);
    setAsking(false);
    keepFocus(card.current);
    return outcome;
  }
  return (
    <li class="card" ref={card} tabIndex={-1}>
      <header>
        <strong class="action">{action}</strong>
        <span class="muted grow">
          {actor === "outside" ? "by an agent or an editor" : `by ${actor}`}
          {host && `, ${host}`}
          {project && ` in ${abbreviateHome(project)}`} · <Age at={at} />
        </span>
        {undone ? (
          <span class="tag">undone</span>
        ) : (
          <Button onClick={() => (action === "sync" ? setAsking(true) : run(undoChange))}>Undo</Button>
        )}
      </header>
      <Alert error={error} />
      {isAsking && (
        <Dialog title="Undo this sync" verb="Undo" action={undoChange} onClose={() => setAsking(false)}>
          <p>At their next sync, your other machines will also lose the notes and edits that this sync brought in.</p>
        </Dialog>
      )}
      <FileDiffs files={files} />
    </li>
  );
}

export function Changes({ name }: { name?: string }) {
  const [limit, setLimit] = useRememberedCount("changes", PAGE_SIZE);
  return (
    <Loaded answer={useQuery("history", { name, limit, ...shownScope() })}>
      {(changes) => {
        if (changes.length === 0) {
          return (
            <Empty title="No changes yet">
              The history starts at carryover's first write here. From then on, each change appears as a diff and can be
              undone, including those by agents and editors.
            </Empty>
          );
        }
        const undone = new Set<string>();
        for (const { id, undoes } of changes) if (undoes && !undone.has(id)) undone.add(undoes);
        return (
          <>
            <ol class="cards">
              {changes.map((change) => (
                <ChangeCard key={change.id} change={change} wasUndone={undone.has(change.id)} />
              ))}
            </ol>
            {changes.length === limit && (
              <Button class="more" onClick={() => setLimit(limit * 3)}>
                Show earlier changes
              </Button>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
