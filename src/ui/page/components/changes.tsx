import { useState } from "preact/hooks";
import type { Change } from "../../../index.ts";
import { undo, useAction } from "../actions.ts";
import { currentOwner, useQuery } from "../library.ts";
import { abbreviateHome, shortPaths } from "../paths.ts";
import { shownScope } from "../route.ts";
import { Button, Paged } from "./controls.tsx";
import { Dialog } from "./dialog.tsx";
import { Diff } from "./diff.tsx";
import { Age, Alert, Empty, Loaded } from "./messages.tsx";

const PAGE_SIZE = 20;

function ChangeCard({ change, undone }: { change: Change; undone: boolean }) {
  const { id, at, actor, host, project, action, files } = change;
  const { run, error } = useAction();
  const [isAsking, setAsking] = useState(false);
  const undoChange = () => undo(currentOwner(), id);
  const pathIn = (folder: string, path: string): string =>
    path.startsWith(folder) ? path.slice(folder.length + 1) : shortPaths(path);
  return (
    <li class="card">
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
      {isAsking && !undone && (
        <Dialog title="Undo this sync" verb="Undo" action={undoChange} onClose={() => setAsking(false)}>
          <p>At their next sync, your other machines will also lose the notes and edits that this sync brought in.</p>
        </Dialog>
      )}
      <Paged items={files} size={6}>
        {(shown) =>
          shown.map(({ folder, path, kind, hunks }) => (
            <>
              <div class="changed-file" title={path}>
                <span class="path">{pathIn(folder, path)}</span> <span class="muted">{kind}</span>
              </div>
              <Diff hunks={hunks} />
            </>
          ))
        }
      </Paged>
    </li>
  );
}

export function Changes({ name }: { name?: string }) {
  const [limit, setLimit] = useState(PAGE_SIZE);
  return (
    <Loaded answer={useQuery("history", { name, limit, ...shownScope() })}>
      {(changes) => {
        if (changes.length === 0) {
          return <Empty title="No changes yet">Each change will appear here as a diff, and can be undone.</Empty>;
        }
        const undone = new Set<string>();
        for (const { id, undoes } of changes) if (undoes && !undone.has(id)) undone.add(undoes);
        return (
          <>
            <ol class="cards">
              {changes.map((change) => (
                <ChangeCard key={change.id} change={change} undone={undone.has(change.id)} />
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
